import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { READABLE_FORMATS } from '../../schemas/stored.js';
import { buttonsOf, textOf } from '../../sandbox/index.js';
import { layoutInRepo } from '../../src/delivery/handoff/names.js';
import { MINIMAL } from '../spec/team.js';
import { git } from '../support/repo.js';
import { Talk } from '../support/talk.js';
import { openWorld, type World } from '../support/world.js';
import { FIXTURE_REPO, fixtureFolder, FOLDERS, type BranchFixture, type SlackFixture } from './fixture.js';
import { operate } from './store.js';

function makeBranch(
  { repo = '', docsDir: docsRoot }: World,
  { sessionId, commits, documents }: BranchFixture,
): void {
  const { branch, docsDir, worktree } = layoutInRepo(docsRoot, repo, sessionId);
  const here = (text: string) =>
    text.replaceAll(FOLDERS.docsDir, docsDir).replaceAll(FOLDERS.worktree, worktree);
  mkdirSync(docsDir, { recursive: true });
  for (const [name, text] of Object.entries(documents)) writeFileSync(join(docsDir, name), here(text));
  git(repo, 'worktree', 'add', '-b', branch, worktree);
  for (const { message, state } of commits) {
    writeFileSync(join(worktree, 'state.json'), `${here(state)}\n`);
    git(worktree, 'add', 'state.json');
    git(worktree, 'commit', '-m', here(message));
  }
}

/** A failure here means that this version breaks what is installed. Mend the code, not the fixture. */
describe.each(READABLE_FORMATS)('what format %s stored', (format) => {
  const folder = fixtureFolder(format);
  const { atMs, threads, history }: SlackFixture = JSON.parse(
    readFileSync(join(folder, 'slack.json'), 'utf8'),
  );
  const branch: BranchFixture = JSON.parse(readFileSync(join(folder, 'branch.json'), 'utf8'));
  let world: World;

  beforeAll(async () => {
    world = await openWorld({ repo: FIXTURE_REPO, slack: { history } });
    await world.services[0]?.stop();
    world.slack.advance(atMs - world.slack.now());
    makeBranch(world, branch);
    await operate(world, (data) => data.restore(join(folder, 'state.jsonl'), { replace: true }));
    await world.addService();
  }, 60_000);
  afterAll(() => world.stop());

  /** The thread, at the message that had this button before the upgrade. */
  function thread(name: string, button?: string): Talk {
    const ts = threads[name]?.ts;
    const posted = history.filter((message) => message.ts === ts || message.thread_ts === ts);
    const [root] = posted;
    if (!root) throw new Error(`The fixture has no thread ${name}.`);
    const talk = new Talk(world, root);
    talk.last = posted.findLast((message) => buttonsOf(message).includes(button ?? '')) ?? root;
    return talk;
  }
  const shows = (talk: Talk, words: string) => world.slack.until(() => talk.toString().includes(words));

  it('finishes the handoff that was queued', async () => {
    const talk = thread('handingOff');
    await world.slack.until(() => talk.posts('spec_done')[0], { timeoutMs: world.patienceMs });
    expect(git(world.repo ?? '', 'branch', '--list')).toContain('export-refunds');
  });

  it('snoozes from the digest', async () => {
    const talk = thread('digest', 'Snooze 1');
    expect(
      textOf(await talk.whispered('ben', () => talk.person('ben').click(talk.last, 'Snooze 1'))),
    ).toContain('is snoozed');
    expect(textOf(await talk.whispered('ben', () => talk.send('ben', 'snooze 2')))).toContain('is snoozed');
  });

  it('decides the conflict, takes the parked answer and goes on asking', async () => {
    const talk = thread('interview', "Keep Ben's");
    await talk.person('ana').click(talk.last, "Keep Ben's");
    await shows(talk, "Ana went with Ben's view");
    await talk.person('ben').post(world.slack.dmWith('UBEN'), MINIMAL['users.stories']);
    await shows(talk, 'Ben answered the question on');
    await talk.say('ana', 'Experts');
    expect(talk.topic).toMatch(/^(?!users\.level)\w+\./);
  });

  it('plans, exports and amends the spec that was handed off', async () => {
    const talk = thread('handedOff', 'Plan tasks');
    await talk.click('ana', 'Plan tasks');
    expect(talk.topic, talk.text).toBe('plan_done');
    await talk.say('ana', 'export docs', 'export_done');
    expect(talk.file('docs-PRD.md')).toBe(branch.documents['PRD.md']);
    await talk.say('ana', 'amend');
    await talk.say('ana', 'NG-001: Word export');
    expect(talk.text).toContain('PDF export');
    await talk.say('ana', 'confirm', 'amend_done');
    expect(talk.file('PRD.md')).toContain('NG-001: Word export');
    expect(talk.file('PRD.md')).toContain('changed NG-001');
  });

  it('goes on with the goal', async () => {
    const talk = thread('goal', 'Skip');
    await talk.click('ana', 'Skip');
    await talk.say('ana', 'It runs at 1.2 GHz on N5, in under 50k gates and 15 mW');
    expect(talk.text).toContain('Round 3');
  });

  it('defers and picks from the table', async () => {
    const talk = thread('pick', 'Defer');
    await talk.click('ana', 'Defer', 'notice');
    await talk.say('ana', 'pick 2', 'select_done');
    expect(talk.text).toContain('Acme target 2');
  });

  it('counts the stored ballot with a new one', async () => {
    const talk = thread('vote', 'Vote');
    const ana = talk.person('ana');
    await ana.click(talk.last, 'Vote');
    await world.slack.until(() => ana.modal());
    const marks = { 'Search · Overall': 'Search, Overall: 2', 'Billing · Overall': 'Billing, Overall: 3' };
    await talk.whispered('ana', () => ana.submit(marks));
    await talk.say('ana', 'close vote', 'tournament_done');
    expect(talk.text).toMatch(/^[^\n]*Search/);
  });

  it('starts a spec from the agents, and gives their audit trail', async () => {
    const talk = thread('agents', 'Start spec');
    const spec = await Talk.openedBy(world, () => talk.person('ben').click(talk.last, 'Start spec'));
    expect(textOf(spec.root)).toContain('slow SQL query');
    await talk.send('ben', 'audit');
    expect(await world.slack.until(() => talk.file('audit.txt'))).toContain('Start this agents');
    expect(await operate(world, (data) => data.aside())).toEqual([]);
  });
});
