import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { textOf } from '../../sandbox/index.js';
import { startWorld, type WorldOptions } from '../support/service.js';
import { Talk } from '../support/talk.js';

const DONE = 'tournament_done';
const marks = (search: number, billing: number) => ({
  'Search · Overall': `Search, Overall: ${search}`,
  'Billing · Overall': `Billing, Overall: ${billing}`,
});

async function open(
  words = 'Search, Billing',
  { until = '', ...options }: WorldOptions & { until?: string } = {},
) {
  const world = await startWorld(options);
  const talk = await Talk.start(world, `tournament ${words}`, { until });
  const { slack } = world;
  const call = () => talk.posts('tournament_vote').at(-1) ?? talk.root;
  const told = async (who: string, act: () => Promise<unknown>) => textOf(await talk.whispered(who, act));
  const openBallot = async (who: string) => {
    await talk.person(who).click(call(), 'Vote');
    return slack.until(() => talk.person(who).modal());
  };
  const submit = (who: string, values: Record<string, string>) =>
    told(who, () => talk.person(who).submit(values));
  const vote = async (who: string, values: Record<string, string>) => (
    await openBallot(who),
    submit(who, values)
  );
  const type = (who: string, said: string) => told(who, () => talk.send(who, said));
  return { world, slack, talk, call, told, openBallot, submit, vote, type };
}

describe('a vote on names', () => {
  it("keeps a ballot open when Slack doesn't say who is voting, and counts it when it is sent again", async () => {
    const { world, slack, talk, call, openBallot, submit } = await open();
    await openBallot('ben');
    await world.restart();
    const mend = slack.faults.inject({ method: 'users.info', kind: 'server_error', times: Infinity });
    const { errors } = await talk.person('ben').submit(marks(5, 1));
    expect(Object.values(errors ?? {})).toEqual([expect.stringContaining("didn't tell me who you are")]);

    mend();
    expect(await submit('ben', marks(5, 1))).toContain('Your ballot is in');
    await slack.until(() => textOf(call()).includes('1 person has voted'));
  });

  it("asks for another click when Slack doesn't say who wants a ballot", async () => {
    const { slack, talk, call, told, vote } = await open();
    slack.faults.inject({ method: 'users.info', kind: 'server_error', times: 1 });
    const note = await told('ben', () => talk.person('ben').click(call(), 'Vote'));
    expect(note).toMatch(/didn't open the form. Try again/);
    expect(await vote('ben', marks(5, 1))).toContain('Your ballot is in');
  });

  it('shows only the turnout until the owner closes it, and counts a repeated ballot once', async () => {
    const { world, slack, talk, call, openBallot, submit, vote, type } = await open();
    const before = textOf(call());
    expect(await vote('ana', marks(1, 5))).toContain('Your ballot is in');
    await vote('ben', marks(5, 1));
    await world.restart();
    expect(JSON.stringify(await openBallot('chloe'))).not.toContain('initial_option');
    expect(JSON.stringify(await openBallot('ana'))).toMatch(
      /"initial_option":\{"text":\{[^}]*\},"value":"Billing, Overall: 5"/,
    );
    expect(await submit('ana', { 'Search · Overall': '4' })).toContain('replaces your earlier one');
    await slack.until(() => textOf(call()).includes('2 people have voted'));
    expect(textOf(call()).split('\n').slice(0, 5).join('\n')).toBe(
      before.replace('Nobody has', '2 people have').split('\n').slice(0, 5).join('\n'),
    );
    expect(talk.posts()).toHaveLength(2);

    expect(await type('ben', 'close vote')).toContain('is for the owner');
    await talk.say('ana', 'Close vote.', DONE);
    expect(talk.text).toMatch(/Search\* wins/);
    expect(talk.text).toMatch(/Search.*4\.5[\s\S]*Billing.*3\b/);
    expect(talk.text).toMatch(/split[\s\S]*Billing/i);
    expect(talk.text).not.toMatch(/Ana|Ben/);
    expect(await slack.until(() => talk.file('standings.csv'))).toMatch(/Search.*4\.5/);

    expect(await type('ana', 'extend')).toContain('The vote is closed');
    const spec = await Talk.openedBy(world, () => talk.send('ben', 'start spec'));
    expect(textOf(spec.root)).toContain('Search');
  });

  it('is closed by its timer', async () => {
    const { talk, vote } = await open('Search, Billing; deadline: 1 hour');
    await vote('ben', marks(2, 4));
    await talk.say('ana', 'deadline 1 second', DONE);
    expect(talk.text).toMatch(/Billing\* wins/);
  });
});

describe('starting one', () => {
  it('explains words that give no field', async () => {
    const { talk, told } = await open();
    const answer = (words: string) =>
      told('ana', () => talk.person('ana').command('CGENERAL', `tournament ${words}`));
    expect(await answer('brackets for our chess club')).toContain('two or more names');
    expect(await answer('Search, search')).toContain('duplicate name');
    expect(await answer('a, b deadline: 200 days')).toContain('at most 90 days');
  });

  it('takes names or a file in a form', async () => {
    const world = await startWorld();
    const ana = world.slack.as('UANA');
    const fill = (values: Parameters<typeof ana.submit>[0], until: string) =>
      Talk.openedBy(
        world,
        async () => {
          await ana.command('CGENERAL', 'tournament');
          await world.slack.until(() => ana.modal());
          expect(Object.values((await ana.submit({})).errors ?? {})).toEqual([
            'Name two or more candidates, or attach a file.',
          ]);
          await ana.submit(values);
        },
        { until },
      );
    const vote = await fill(
      { Candidates: '- Search, but fast\n- Billing', Criteria: 'Impact, Ease', Deadline: '2h' },
      'tournament_vote',
    );
    expect(vote.text).toContain('Impact and Ease:\n• Search, but fast\n• Billing');
    const file = await fill({ 'Or a file': [{ name: 'b.csv', content: 'name,score\nA,1\nB,2\n' }] }, DONE);
    expect(file.text).toMatch(/B\* wins/);
  });
});

it('runs a command in a direct message while a vote is open there', async () => {
  const world = await startWorld({ repo: null });
  const channel = world.slack.dmWith('UANA');
  await Talk.start(world, 'tournament Search, Billing', { channel, until: 'tournament_vote' });
  await world.slack.as('UANA').post(channel, 'status');
  const answer = await world.slack.until(() =>
    world.slack.history(channel).find((message) => textOf(message).includes('Open in this channel')),
  );
  expect(textOf(answer)).toContain('vote open');
});

describe('a file', () => {
  const BACKLOG = 'name,value,cost\nSearch,9,8\nBilling,6,1\nExport,1,4\n';

  it("takes a weight by the inner name of Jira's custom field", async () => {
    const content = BACKLOG.replace('cost', 'Custom field (Story points)');
    const world = await startWorld({ repo: { 'backlog.csv': content } });
    const talk = await Talk.start(world, 'tournament backlog.csv', { until: 'tournament_weights' });
    await talk.say('ana', 'value=1, story points=-1', DONE);
    expect(talk.text).toMatch(/Billing\* wins/);
  });

  it('names a bad row, takes another file, and asks for every weight', async () => {
    const world = await startWorld();
    const broken = [{ name: 'backlog.csv', content: BACKLOG.replace('6,1', '6,low') }];
    const talk = await Talk.openedBy(
      world,
      () => world.slack.as('UANA').post('CGENERAL', '@discover tournament', { files: broken }),
      { until: 'tournament_weights' },
    );
    await talk.say('ana', 'value=1, cost=-1', 'error');
    expect(talk.text).toMatch(/row 3/i);
    await talk.click('ana', 'Retry', 'error');
    await talk.after(
      () => talk.send('ben', '', [{ name: 'backlog.csv', content: BACKLOG }]),
      'tournament_weights',
    );
    await talk.say('ben', 'value=1', 'notice');
    expect(talk.text).toMatch(/also need `cost=/i);
    await talk.say('ben', 'cost=-1', DONE);
    expect(talk.text).toMatch(/1\. .* · value \d+, cost \d+/i);
    await talk.say('ben', 'cost=0', DONE);
    expect(talk.text).toMatch(/sum \(value=1\)[^]*1\. .* · value \d+\n/i);
    expect(textOf(await talk.whispered('ben', () => talk.send('ben', 'value=0')))).toContain('not be zero');
    await talk.say('ben', 'cost=-1', DONE);
    expect(talk.text).toMatch(/Billing\* wins/);
    await talk.fill('ana', 'Change weights', { value: '5', cost: '-0,5' }, DONE);
    expect(talk.text).toMatch(/Search\* wins/);
  });

  it('puts a file of plain names to a vote', async () => {
    const { talk } = await open('ideas.csv', { repo: { 'ideas.csv': 'name\nSearch\nBilling\n' } });
    expect(talk.topic).toBe('tournament_vote');
  });

  it('recommends a discovery target, and leaves the pick to a person', async () => {
    const run = 'runs/2026-04-30T14-30-00Z/acme';
    const skill_targets = [0.6, 0.9].map((confidence) => ({
      id: `t${confidence * 10}`,
      title: `Target ${confidence * 10}`,
      confidence,
      rationale: 'Clerks retype records.',
    }));
    const discovery = JSON.stringify({
      schema_version: 1,
      verdict: 'BUILD',
      company: { name: 'Acme' },
      skill_targets,
    });
    const { world, talk } = await open('acme', {
      repo: { [`${run}/discovery.json`]: discovery },
      until: DONE,
    });
    expect(talk.buttons).toEqual(['Pick', 'Start spec', 'Audit']);
    const pick = await Talk.openedBy(world, () => talk.person('ben').click(talk.last, 'Pick'));
    expect(pick.topic).toBe('select_table');
    expect(existsSync(join(world.repo ?? '', run, 'selection.json'))).toBe(false);
  });
});
