import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { textOf, type Forge } from '../../sandbox/index.js';
import { git } from '../../test/support/repo.js';
import { topicOf } from '../../test/support/talk.js';
import type { Agent } from './agent.js';
import { heldFor } from './items.js';
import type { Team } from './team.js';

/** What a team works with beside Slack. */
export interface Outside {
  forge: Forge;
  agent: Agent;
}

export interface Scenario {
  name: string;
  /** What it can't share with other conversations, because it would see their work. */
  own?: 'channel' | 'repository';
  /** Files that its repository must hold. */
  files?: (tag: string) => Record<string, string>;
  /** Its worktree should be gone at the end. */
  cleansUp?: boolean;
  /** It makes a pull request, tickets and a builder's question, so its repository is on the forge. */
  delivers?: boolean;
  /** Gives a result that must be the same with faults as without. */
  play(team: Team, outside: Outside): Promise<string | void>;
}

const runOf = (slug: string, day: number): string => `runs/2026-04-${day}T08-00-00Z/${slug}`;

function discovery(slug: string, day: number): Record<string, string> {
  const skill_targets = [
    { id: 'invoices', title: 'Invoice import', confidence: 0.9 },
    { id: 'returns', title: 'Returns desk', confidence: 0.6 },
  ];
  const file = { schema_version: 1, verdict: 'BUILD', company: { name: slug }, skill_targets };
  return { [`${runOf(slug, day)}/discovery.json`]: JSON.stringify(file) };
}

export const SHOP = {
  'README.md': '# Shop\n\nA small web shop.\n',
  'package.json': JSON.stringify({ name: 'shop', dependencies: { fastify: '5', pg: '8' } }),
  '.monomind/registry.json': JSON.stringify({
    agents: [
      {
        slug: 'db-tuner',
        name: 'Database Tuner',
        category: 'data',
        description: 'Speeds up slow SQL queries',
      },
      { slug: 'coder', name: 'coder', category: 'core', description: 'Turns designs into TypeScript' },
    ],
  }),
  'backlog.csv': [
    'name,impact,ease',
    ...Array.from({ length: 300 }, (_, n) => `Item ${n},${n},${n % 7}`),
  ].join('\n'),
  // The oldest run, which nobody picks from, so that it heads every digest.
  ...discovery('undecided', 10),
};

/** The interview's first eleven questions. `quality` stands in for the answer to the eighth. */
async function interview(team: Team, quality?: () => Promise<void>): Promise<void> {
  await team.say(`Support copies orders into the ${team.mark()} spreadsheet by hand every Monday.`);
  await team.say(`Time to prepare the ${team.mark()} report drops from 2 hours to under 10 minutes`);
  await team.say('Support agents');
  await team.say(`Download last month's ${team.mark()} orders as a CSV file`);
  await team.click('Minimal');
  await team.sayInARow(
    [
      (mark) => `PDF export of ${mark}`,
      (mark) => `Scheduled ${mark} exports`,
      (mark) => `Excel export of ${mark}`,
    ],
    'constraints.integrations',
  );
  await team.say('yes');
  await (quality?.() ?? team.say(`p95 < 200ms for the first ${team.mark()} byte`));
  await team.click('Fail fast');
  await team.say(`With no orders, the ${team.mark()} file has only its header`);
  await team.say(`Stream the file from the existing API, because it needs no new ${team.mark()} service`);
}

const criterion = (team: Team): string =>
  `Given 3 orders in May, when I export May, then the ${team.mark()} file has 3 rows`;

const spec: Scenario = {
  name: 'spec',
  async play(team) {
    await team.command(`Export ${team.place.tag} orders as CSV`, 'purpose.problem');
    await interview(team);
    await team.say(criterion(team), 'review');
    while (team.topic === 'review') await team.click('Confirm');
    await team.click('Plan tasks', 'plan_done');
  },
};

const autoSpec: Scenario = {
  name: 'spec, --auto and clean-up',
  cleansUp: true,
  async play(team) {
    await team.mention(`--auto Export ${team.place.tag} orders as CSV`, 'purpose.problem');
    await interview(team);
    await team.say(criterion(team), 'spec_done');
    await team.say('Clean up', 'notice');
  },
};

const teamSpec: Scenario = {
  name: 'spec, with a colleague',
  async play(team) {
    const { colleague, watch } = team;
    await team.command(`Export ${team.place.tag} orders as CSV`, 'purpose.problem');
    await interview(team, () => team.say(`ask <@${colleague.id}>`, 'edge_cases.strategy'));
    await team.say(criterion(team), 'review');
    await team.sees('ask', () => team.directMessages().find((message) => topicOf(message) === 'ask'));
    await team.react('a direct answer', 'review', async () => [
      await colleague.post(watch.slack.dmWith(colleague.id), `p95 < 200ms for the first ${team.mark()} byte`),
    ]);
    const answer = await team.sees('an answer', () =>
      team.messages().find(({ text }) => text === 'Support agents'),
    );
    await team.react('an edit', 'review', async () => [
      await team.owner.edit(answer, `Support agents at ${team.mark()}`),
    ]);
    await team.say(`approvers <@${colleague.id}>`, 'notice');
    await team.say('confirm all', 'sign_off');
    await team.click('Approve', 'spec_done', colleague);
    await team.say('export openspec', 'export_done');
  },
};

const delivery: Scenario = {
  name: 'spec, delivered',
  delivers: true,
  async play(team, { forge, agent }) {
    const { tag } = team.place;
    const posted = (topic: string) => team.messages().filter((post) => topicOf(post) === topic).length;
    await team.mention(`--auto Export ${tag} orders as CSV`, 'purpose.problem');
    await interview(team);
    await team.say(criterion(team), 'spec_done');
    await team.click('Plan tasks', 'plan_done');
    await team.click('Open pull request', 'pull_done');
    await team.click('Create tickets', 'tickets_preview');
    await team.click('Create them', 'tickets_done');

    const ours = ({ results }: { results: { name: string; spec_id: string | null }[] }) =>
      results.find(({ name, spec_id }) => spec_id && name.includes(tag));
    const spec_id = ours(await agent.call('search_specs', { query: tag }, ours))?.spec_id;
    const asked = { spec_id, question: 'Which time zone do the dates use?', about: 'AC-001' };
    // As if the first response had been lost.
    await agent.call('ask_team', asked);
    const { question_id } = await agent.call('ask_team', asked);
    await team.sees('ask_team', () => posted('builder_question') > 0);
    const word = team.mark();
    await team.say(`Q1: The zone of the ${word} office`, 'builder_answer', team.colleague);
    await team.say('add to the spec', 'amendment');
    await team.click('Confirm', 'amend_done');
    // A repeated click also gets a word on the tickets, so the forge has the say.
    const isInTickets = () => heldFor(team, forge).tickets.some(({ body }) => body.includes(word));
    await team.sees(
      'the amendment',
      () => posted('pull_updated') > 0 && posted('tickets_done') > 1 && isInTickets(),
    );
    const { answer } = await agent.call('get_answer', { question_id }, ({ in_spec_as }) => in_spec_as);

    const [request] = heldFor(team, forge).requests;
    if (!request) throw new Error('The forge has no pull request.');
    const repository = forge.repository(forge.owner, request.repository);
    await repository.merge(request.number, 'colm', 'squash');
    await team.sees('the merge', () => posted('pull_news') > 0);
    const reached = {
      agent: String(answer).includes(word),
      merge: git(repository.bare.dir, 'log', '--oneline', `-S${word}`, 'main') !== '',
    };
    const missed = Object.entries(reached).flatMap(([name, hasIt]) => (hasIt ? [] : [name]));
    if (missed.length > 0) throw new Error(`The answer didn't reach: ${missed.join(', ')}.`);
  },
};

const goal: Scenario = {
  name: 'goal',
  own: 'repository',
  async play(team) {
    await team.command('goal', 'goal.functionality');
    for (const words of [
      `purpose: encryption for the ${team.mark()} modem\nalgorithm: AES-256 GCM\nstandard: NIST SP 800-38D\ninterface: AXI4-Stream in and out`,
      'clock: 1.2 GHz, node: N5, area: 50k gates, power: 15 mW',
      `in scope: key expansion and the ${team.mark()} tag\nout of scope: ${team.mark()} storage\ndeps: the shared SRAM wrapper\nbus: APB`,
    ])
      await team.say(words);
    await team.say('oracle: the C model, coverage: 95% line, vectors: 10,000', 'goal_done');
    return /STATUS:.*\s+ROUNDS: \d+/.exec(
      readFileSync(join(team.place.repo, 'docs/phase-1-research/goal.md'), 'utf8'),
    )?.[0];
  },
};

const pick: Scenario = {
  name: 'pick',
  files: (tag) => discovery(tag, 20),
  async play(team) {
    const { tag, repo } = team.place;
    await team.mention(`pick ${tag}`, 'select_table');
    await team.say(`pick returns: because ${team.mark()} asked`, 'select_done', team.colleague);
    return JSON.parse(readFileSync(join(repo, runOf(tag, 20), 'selection.json'), 'utf8')).selected_target_id;
  },
};

const standings = (team: Team): Promise<string> =>
  team.sees('the standings', () => team.files().get('standings.csv'));

const vote: Scenario = {
  name: 'tournament, by vote',
  own: 'channel',
  async play(team) {
    await team.command('tournament Search, Billing', 'tournament_vote');
    for (const [who, search, billing, turnout] of [
      [team.owner, '5', '1', '1 person has voted'],
      [team.colleague, '2', '4', '2 people have voted'],
    ] as const) {
      const isTaken = () =>
        who.ephemerals().some((note) => textOf(note).includes('ballot is in')) || team.shows(turnout);
      await team.fill('Vote', { 'Search · Overall': search, 'Billing · Overall': billing }, who, isTaken);
    }
    await team.say('close vote', 'tournament_done');
    return standings(team);
  },
};

const scored: Scenario = {
  name: 'tournament, from a file',
  own: 'channel',
  async play(team) {
    await team.command('tournament backlog.csv', 'tournament_weights');
    await team.say('impact=2, ease=1', 'tournament_done');
    return standings(team);
  },
};

const agents: Scenario = {
  name: 'agents',
  async play(team) {
    await team.command(`agents speed up the slow ${team.place.tag} SQL query`, 'agents_done');
    return team
      .messages()
      .flatMap((post) => /Database Tuner/.exec(textOf(post)) ?? [])
      .join();
  },
};

const digest: Scenario = {
  name: 'digest',
  own: 'channel',
  async play(team) {
    await team.command('digest now', 'digest');
    await team.write(
      'snooze 1',
      async () => [await team.send('snooze 1')],
      () => team.shows('Snoozed'),
    );
  },
};

export const SCENARIOS = [spec, autoSpec, teamSpec, delivery, goal, pick, vote, scored, agents, digest];

/** Conversations are dealt from this in turn. Specs are the product's main job, so they are over half of it. */
export const MIX = [...SCENARIOS, spec, autoSpec, teamSpec, delivery];
