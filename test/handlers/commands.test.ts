import { expect, test } from 'vitest';
import { buttonsOf, textOf } from '../../sandbox/index.js';
import { makeRepo } from '../support/repo.js';
import { startWorld } from '../support/service.js';
import { ask, IDEA, interview, noteAfter, question, rootsIn, started, stored } from './watching.js';

test.each(['socket', 'http'] as const)(
  'an idea starts an interview, and status lists it (%s)',
  async (transport) => {
    const world = await startWorld({ transport });
    expect(await ask(world, 'status')).toContain('Nothing is open');

    const root = await interview(world);

    expect(textOf(root)).toContain(IDEA);
    const status = await ask(world, 'STATUS', 'UBEN');
    expect(status).toContain('Open in this channel: 1');
    expect(status).toContain('owner <@UANA>');
    expect(await ask(world, 'status', 'UBEN', 'CHARDWARE')).toContain('Nothing is open');
  },
);

test('the bot joins a public channel that it is not in', async () => {
  const world = await startWorld();
  expect(textOf(await interview(world, IDEA, 'CRANDOM'))).toContain(IDEA);
});

test('help has a button that starts an interview through a form', async () => {
  const world = await startWorld();
  const ana = world.slack.as('UANA');
  const help = await noteAfter(world, ana, () => ana.command('CGENERAL', ''));
  expect(textOf(help)).toContain('/discover repo [name]');

  await ana.click(help, 'Write a spec');
  const root = await started(world, () => ana.submit({ 'What do you want to build?': 'status <b> & more' }));

  expect(textOf(root)).toContain('status <b> & more');
  expect(ana.modal()).toBeUndefined();
});

test('spec with no idea opens the form, keeps the flags, and shows a refusal in it', async () => {
  const world = await startWorld({ transport: 'http' });
  const ana = world.slack.as('UANA');
  await ana.command('CGENERAL', 'spec --auto');

  const { errors } = await ana.submit({ 'What do you want to build?': '{"prompt": 7}' });
  expect(Object.values(errors ?? {})).toEqual([expect.stringContaining('prompt')]);

  await started(world, () => ana.submit({ 'What do you want to build?': IDEA }));
  expect(await stored(world)).toContain('"auto_mode":true');
});

test('curly quotes and a long dash act as straight ones', async () => {
  const world = await startWorld();
  const root = await interview(world, '“saved carts” —auto');
  expect(textOf(root)).not.toContain('—auto');
  expect(await stored(world)).toContain('"auto_mode":true');
});

test('the JSON input may name only a repository that the channel can use', async () => {
  const world = await startWorld();
  const input = (root?: string) =>
    JSON.stringify({ prompt: IDEA, project_root: root, config: { max_dialogue_turns: 7 } });

  expect(await ask(world, input(makeRepo()))).toContain('It can use: shop');
  expect(textOf(await interview(world, input(world.repo)))).toContain(IDEA);
  expect(await stored(world)).toContain('"max_dialogue_turns":7');
});

test('each channel keeps its own repository, among those that it is allowed', async () => {
  const repositories = [
    { name: 'web', path: makeRepo() },
    { name: 'api', path: makeRepo() },
    { name: 'firmware', path: makeRepo(), channels: ['CHARDWARE'] },
  ];
  const world = await startWorld({ repo: null, config: { repositories } });
  expect(await ask(world, 'repo')).toContain('uses *web*');
  expect(await ask(world, 'repo API')).toContain('now uses *api*');
  expect(await ask(world, 'repo firmware')).toContain('It can use: web, api.');
  expect(await ask(world, `repo:firmware ${IDEA}`)).toContain('It can use: web, api.');

  await world.restart();

  expect(await ask(world, 'repo')).toContain('uses *api*');
  expect(await ask(world, 'repo', 'UANA', 'CHARDWARE')).toContain('uses *web*');
  expect(await ask(world, 'repo', 'UANA', 'CSHARED')).toContain('shared with another organisation');
  await interview(world);
  expect(await stored(world)).toContain('"repo":"api"');
});

test("a long idea that begins with a subcommand's word is offered as an idea, and starts once", async () => {
  const world = await startWorld();
  const ana = world.slack.as('UANA');
  const idea = `status page for orders. ${'It shows each parcel. '.repeat(500)}The last words`;
  const offer = await noteAfter(world, ana, () => ana.command('CGENERAL', idea));
  expect(buttonsOf(offer)).toEqual(['Treat it as an idea']);
  await world.restart();

  const click = () => ana.click(offer, 'Treat it as an idea');
  const root = await started(world, () => Promise.all([click(), click()]));

  expect(textOf(root)).toContain('status page for orders');
  expect(await stored(world)).toContain(JSON.stringify(idea));
  await world.slack.until(() => ana.ephemerals().length === 0);
  expect(await ask(world, 'status')).toContain('Open in this channel: 1');
});

test('a person can start only so many a minute', async () => {
  const world = await startWorld({ config: { interview: { startsPerMinute: 2 } } });
  await interview(world, 'First idea');
  await interview(world, 'Second idea');

  expect(await ask(world, 'Third idea')).toMatch(/2 conversations a minute[^]*Third idea/);
  await started(world, () => world.slack.as('UBEN').command('CGENERAL', 'An idea of Ben’s'));
  world.slack.advance(60_000);
  await interview(world, 'Third idea');
  expect(rootsIn(world)).toHaveLength(4);
});

test('40,000 characters start an interview, and one more is refused and handed back', async () => {
  const world = await startWorld();
  const ana = world.slack.as('UANA');
  const idea = `${'word '.repeat(7999)}final`;
  // Its first step waits for the helper process to compile the flows, which on a busy machine takes long.
  await ana.command('CGENERAL', idea);
  const root = await world.slack.until(() => rootsIn(world, 'CGENERAL')[0], { timeoutMs: 120_000 });
  await question(world, root, 1);

  // Slack's own box stops at the limit, so the payload is lengthened on its way.
  const { faults } = world.slack;
  faults.hold(({ kind }) => kind === 'command');
  await ana.command('CGENERAL', 'placeholder');
  const lengthened = faults.held.map((held) => ({ ...held, payload: { ...held.payload, text: `${idea}!` } }));
  const refusal = await noteAfter(world, ana, () => faults.release(() => lengthened));

  expect(textOf(refusal)).toContain('40,001 characters, and the limit is 40,000');
  await world.slack.until(() => ana.ephemerals().some((page) => textOf(page).includes('final!')));
  expect(await ask(world, 'status')).toContain('Open in this channel: 1');
});

test.each([
  ['UGUEST', 'CGENERAL', 'Guests'],
  ['UEXT', 'CSHARED', 'People from another organisation'],
])("%s can't start or set anything, even as a configured admin", async (user, channel, who) => {
  const world = await startWorld({ config: { admins: [user] } });
  for (const text of [IDEA, 'spec', 'repo shop', `repo:other ${IDEA}`]) {
    expect(await ask(world, text, user, channel)).toContain(`${who} can only answer`);
  }
  expect(rootsIn(world, channel)).toEqual([]);
});

test("in a colleague's DM or a private channel, the bot explains and hands the text back", async () => {
  const world = await startWorld();
  const typed = 'p95 < 200ms & @here';

  expect(await ask(world, typed, 'UANA', 'DANABEN')).toMatch(
    /direct message between people[^]*\/discover p95 < 200ms & @here/,
  );
  expect(await ask(world, typed, 'UANA', 'CPRIVATE')).toMatch(/\/invite @discover[^]*p95 < 200ms & @here/);

  world.slack.inviteBot('CPRIVATE');
  await interview(world, typed, 'CPRIVATE');
  expect(world.slack.pings).toEqual([]);
});

test('a 5,000-character title gives valid messages', async () => {
  const world = await startWorld();
  await interview(world, 'x'.repeat(5000));
  expect(await ask(world, 'status')).toMatch(/xxx/i);
  expect(world.slack.violations).toEqual([]);
});
