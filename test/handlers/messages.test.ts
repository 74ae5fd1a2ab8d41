import { expect, test } from 'vitest';
import { buttonsOf, textOf, type Delivery, type Json, type Message } from '../../sandbox/index.js';
import { startWorld, type World } from '../support/service.js';
import { ask, IDEA, interview, noteAfter, question, questionsIn, rootsIn, stored } from './watching.js';

const PROBLEM = 'Shoppers lose their cart when they switch devices';

const withEvent = (delivery: Delivery, fields: Json): Delivery => ({
  ...delivery,
  payload: { ...delivery.payload, event: Object.assign({}, delivery.payload.event, fields) },
});

/** A clean stop finishes every turn, so what the thread holds afterwards is all that there will be. */
async function questionsAtRest(world: World, root: Message): Promise<number> {
  await world.restart();
  return questionsIn(world, root).length;
}

test.each(['socket', 'http'] as const)('retry numbers 0, 1, 0 make one turn (%s)', async (transport) => {
  const world = await startWorld({ transport });
  const root = await interview(world);
  const { deliveries } = await world.slack.as('UANA').post('CGENERAL', PROBLEM, { thread: root.ts });
  await question(world, root, 2);

  for (const retry of [1, 0])
    expect(await world.slack.faults.redeliver(deliveries[0], retry)).toMatchObject({ acked: true });

  expect(await questionsAtRest(world, root)).toBe(2);
  expect(world.logs.filter((line) => line.includes('"reason":"duplicate"'))).toHaveLength(2);
});

test.each(['message_first', 'mention_first'] as const)('a mention is one turn (%s)', async (order) => {
  const world = await startWorld();
  const ana = world.slack.as('UANA');
  world.slack.faults.mentionOrder = order;

  const root = await ana.post('CGENERAL', `@discover ${IDEA}`, {
    files: [{ name: 'notes.md', content: 'Hi' }],
  });
  await question(world, root, 1);
  await ana.post('CGENERAL', `@discover ${PROBLEM}`, { thread: root.ts });
  await question(world, root, 2);
  await noteAfter(world, ana, () => ana.post('CGENERAL', '@discover status'));

  expect(await questionsAtRest(world, root)).toBe(2);
  expect(rootsIn(world)).toEqual([]);
  expect(ana.ephemerals().map(textOf)).toEqual([expect.stringContaining('Open in this channel: 1')]);
});

test('a mention starts in its own thread, by way of a form if it has no idea', async () => {
  const world = await startWorld();
  const ana = world.slack.as('UANA');
  const root = await ana.post('CGENERAL', '@discover spec');
  const offer = await world.slack.until(() => ana.ephemerals()[0]);

  await ana.click(offer, 'Write a spec');
  await ana.submit({ 'What do you want to build?': IDEA });

  await question(world, root, 1);
  expect(rootsIn(world)).toEqual([]);
});

test.each([
  ['also sent to the channel', { broadcast: true }],
  ['with a file', { files: [{ name: 'notes.md', content: 'Hi' }] }],
])('an answer %s counts, and arrives as typed', async (_how, options) => {
  const world = await startWorld();
  const root = await interview(world);
  await world.slack
    .as('UANA')
    .post('CGENERAL', 'Carts vanish for @ben when p95 > 2s & more', { thread: root.ts, ...options });
  await question(world, root, 2);
  expect(await stored(world)).toContain('Carts vanish for @Ben when p95 > 2s & more');
});

test('five replies at once are all kept', async () => {
  const world = await startWorld();
  const root = await interview(world);
  const users = ['UANA', 'UBEN', 'UCHLOE', 'UDEV', 'UGUEST'];
  await Promise.all(
    users.map((user) =>
      world.slack.as(user).post('CGENERAL', `${PROBLEM} says ${user}`, { thread: root.ts }),
    ),
  );
  await world.restart();
  const kept = await stored(world);
  for (const user of users) expect(kept).toContain(`${PROBLEM} says ${user}`);
});

test('edits and deletions are stored, but not link previews or other bots', async () => {
  const world = await startWorld();
  const { slack } = world;
  const ana = slack.as('UANA');
  const root = await interview(world);
  const answer = await ana.post('CGENERAL', PROBLEM, { thread: root.ts });
  const [delivery] = answer.deliveries;
  const message = delivery.payload.event;

  const preview = { subtype: 'message_changed', ts: '9.1', message, previous_message: message };
  await slack.faults.redeliver(withEvent(delivery, preview), 0);
  slack.addUser({ id: 'UCI', name: 'CI', kind: 'bot' });
  const bots = { ts: '9.2', bot_id: 'BOTHER', text: 'Build passed', blocks: null };
  for (const user of ['UCI', null]) await slack.faults.redeliver(withEvent(delivery, { ...bots, user }), 0);
  expect(await stored(world)).not.toMatch(/edit:|Build passed|:9\.2$/m);

  const edited = await ana.edit(answer, 'Shoppers lose their basket overnight');
  await expect.poll(() => stored(world), { timeout: 10_000 }).toContain('basket overnight');
  await ana.delete(edited);
  expect(await stored(world)).toContain(`delete:${slack.teamId}:CGENERAL:${answer.ts}`);
});

test('null and missing fields are taken as none', async () => {
  const world = await startWorld();
  const root = await interview(world);
  const { faults } = world.slack;
  faults.hold();
  await world.slack.as('UANA').post('CGENERAL', PROBLEM, { thread: root.ts });
  const [delivery] = faults.held;
  await faults.release(() => []);

  const nulls = {
    subtype: null,
    bot_id: null,
    files: null,
    metadata: null,
    channel_type: null,
    edited: null,
  };
  for (const fields of [
    { ...nulls, ts: '9.1', text: null },
    { ts: '9.2', user: null },
    { ts: null },
    nulls,
  ]) {
    expect(await faults.redeliver(withEvent(delivery, fields), 0)).toMatchObject({ acked: true });
  }

  await question(world, root, 2);
  expect(await stored(world)).toContain(PROBLEM);
});

test("other people's talk is not stored, logged or looked up", async () => {
  const world = await startWorld();
  const ben = world.slack.as('UBEN');
  const root = await ben.post('CGENERAL', 'Lunch at the harbour?');
  const reply = await ben.post('CGENERAL', 'The harbour it is', { thread: root.ts });
  await ben.delete(await ben.edit(reply, 'The harbour, at noon'));

  expect(reply.acked).toBe(true);
  expect([await stored(world), ...world.logs].join('\n')).not.toMatch(/harbour|UBEN|CGENERAL/);
  expect(world.slack.calls.map(({ method }) => method).sort()).toEqual([
    'apps.connections.open',
    'auth.test',
  ]);
});

test('in a DM: a greeting gets help, an idea starts, and an unthreaded answer finds its thread', async () => {
  const world = await startWorld();
  const { slack } = world;
  const ana = slack.as('UANA');
  const dm = slack.dmWith('UANA');

  await ana.post(dm, 'Hello!');
  expect(buttonsOf(await slack.until(() => rootsIn(world, dm)[0]))).toContain('Write a spec');

  const first = await ana.post(dm, IDEA);
  await question(world, first, 1);
  await ana.post(dm, PROBLEM);
  await question(world, first, 2);

  const second = await interview(world, 'Gift wrapping', dm);
  await ana.post(dm, 'People want to send tea as a present');
  const which = await slack.until(() =>
    rootsIn(world, dm).find((message) => textOf(message).includes('Which thread')),
  );
  const number = /(\d)\. [^\n]*Gift wrapping/i.exec(textOf(which))?.[1];
  await ana.click(which, `Send to ${number}`);

  await question(world, second, 2);
  expect(questionsIn(world, first)).toHaveLength(2);
});

test('people and channels are looked up once, and again after ten minutes', async () => {
  const world = await startWorld();
  const lookUps = () =>
    world.slack.calls.filter(({ method }) => /^(users|conversations)\.info/.test(method)).length;
  const root = await interview(world);
  const atStart = lookUps();
  await world.slack.as('UANA').post('CGENERAL', PROBLEM, { thread: root.ts });
  await ask(world, 'status');
  expect(lookUps()).toBe(atStart);

  world.slack.advance(11 * 60_000);
  await ask(world, 'status');
  expect(lookUps()).toBe(atStart + 2);
});

test.each(['server_error', 'hang'] as const)(
  'a failed look-up loses no answer and grants no rights (%s)',
  async (kind) => {
    const world = await startWorld();
    const root = await interview(world);
    const lift = world.slack.faults.inject({ method: 'users.info', kind, times: Infinity });

    await world.slack.as('UBEN').post('CGENERAL', PROBLEM, { thread: root.ts });
    await question(world, root, 2);
    expect(await ask(world, 'Gift wrapping', 'UGUEST')).toMatch(/didn't tell me who[^]*Gift wrapping/);
    lift();

    expect(await stored(world)).toContain(PROBLEM);
    expect(rootsIn(world)).toHaveLength(1);
  },
);
