import { afterEach, expect, test } from 'vitest';
import { textOf } from '../../sandbox/index.js';
import { SHOP } from '../spec/team.js';
import { TIDY } from '../spec/thread.js';
import { makeRepo } from '../support/repo.js';
import { Talk } from '../support/talk.js';
import { openWorld, type World, type WorldOptions } from '../support/world.js';
import { keysWith, postsWith, talkUpTo } from './traces.js';

const PROBLEM = 'Support copies quokka orders into a spreadsheet by hand.';
const PATIENT = { timeout: 30_000 };

let world: World;
afterEach(() => world.stop());

async function start(options: WorldOptions = {}): Promise<Talk> {
  world = await openWorld({ repo: SHOP, ...options });
  return Talk.start(world, 'Export orders as CSV');
}

/** With no event, as for an app that doesn't subscribe to one. */
function share(shared = true): void {
  Object.assign(world.slack.channels().find(({ id }) => id === 'CGENERAL') ?? {}, { shared });
}

const looks = () => world.slack.calls.filter(({ method }) => method === 'conversations.info').length;
const postedAfter = (talk: Talk, ts: string) =>
  talk
    .messages()
    .filter((message) => message.user === world.slack.botUserId && Number(message.ts) > Number(ts))
    .map((message) => message.metadata?.event_payload.topic ?? 'upload');

test('a reply costs no look at the channel, and once it is shared the thread waits and loses nothing', async () => {
  const talk = await start();
  await talk.say('ana', PROBLEM);
  const before = looks();
  world.slack.advance(60_000);
  const question = await talk.say('ana', TIDY[talk.topic] ?? '');
  expect(looks()).toBe(before);

  share();
  const notice = await talk.say('ben', 'Wombat keepers');
  expect(talk.text).toMatch(/now shared with another organisation[^]*To go on/);
  expect(textOf(await talk.whispered('ben', () => talk.send('ben', 'Also the numbat desk')))).toContain(
    'Kept',
  );
  const refused = await talk.whispered('guest', () => talk.send('guest', 'Draft now'));
  expect(textOf(refused)).toContain("can't use");
  const still = await talk.whispered('ana', () => talk.person('ana').click(notice, 'Check again'));
  expect(textOf(still)).toContain('still shared');
  expect(postedAfter(talk, question.ts)).toEqual(['withheld']);

  share(false);
  await talk.click('ana', 'Check again');
  expect(postsWith(world, 'wombat keepers')).not.toEqual([]);
  expect(await keysWith(world, 'numbat desk')).not.toEqual([]);
}, 120_000);

test('the owner goes on without the repository, and neither it nor a path of the host is posted', async () => {
  const talk = await start();
  share();
  const { ts } = await talk.say('ben', PROBLEM);
  await talk.say('ana', 'go on without the repository');
  await talkUpTo(talk, 'spec_done', TIDY);

  expect(talk.file('PRD.md')).toContain('quokka');
  for (const word of ['fastify', 'src/', world.docsDir, world.dataDir, String(world.repo)])
    expect(postsWith(world, word, ts)).toEqual([]);
}, 120_000);

test('documents that already wait in the outbox are held back, and go out once they may', async () => {
  const talk = await start();
  await talkUpTo(talk, 'review', TIDY);
  const { ts } = talk.last;
  const method = 'files.getUploadURLExternal';
  const lift = world.slack.faults.inject({ method, kind: 'rate_limit', times: Infinity });
  await talk.send('ana', 'confirm all');
  await world.slack.until(() => world.slack.calls.find((call) => call.method === method), {
    timeoutMs: 30_000,
  });

  await talk.after(async () => (share(), lift()), 'withheld');
  await talk.whispered('ana', () => talk.send('ana', 'check again'));
  expect(postedAfter(talk, ts).filter((topic) => topic !== 'notice')).toEqual(['withheld']);
  expect(talk.buttons).toEqual(['Check again']);

  share(false);
  await talk.say('ana', 'check again', 'spec_done');
  expect(talk.file('PRD.md')).toContain('Export orders');
  expect(postsWith(world, 'fastify', ts)).not.toEqual([]);
}, 120_000);

test('an update that waits out a rate limit is held back too', async () => {
  const talk = await start();
  const lift = world.slack.faults.inject({ method: 'chat.update', kind: 'rate_limit', times: Infinity });
  const first = talk.last;
  await talk.say('ana', PROBLEM);
  share();
  await talk.say('ben', 'Wombat keepers');
  lift();
  await expect
    .poll(() => keysWith(world, '\\"type\\":\\"update\\"'), PATIENT)
    .toEqual([expect.not.stringContaining('chores')]);
  expect(world.slack.message(first.channel, first.ts)?.edited).toBeUndefined();
  share(false);
  await talk.click('ana', 'Check again');
  await world.slack.until(() => world.slack.message(first.channel, first.ts)?.edited);
}, 120_000);

test('what one process hears, another knows before the next click', async () => {
  const talk = await start();
  await world.addService();
  await talk.say('ana', PROBLEM);
  share();
  const event = { type: 'channel_shared', channel: 'CGENERAL', event_ts: String(world.slack.now() / 1000) };
  const payload = { type: 'event_callback', team_id: world.slack.teamId, event_id: 'Ev1', event };
  await world.slack.faults.redeliver({ kind: 'event', type: event.type, payload }, 0);
  await talk.click('ana', 'Skip');
  expect(talk.topic).toBe('withheld');
}, 120_000);

test("nothing is posted while Slack won't say whether the channel is shared", async () => {
  const talk = await start();
  world.slack.advance(60_000);
  const lift = world.slack.faults.inject({
    method: 'conversations.info',
    kind: 'server_error',
    times: Infinity,
  });
  const [{ ts }, before] = [talk.last, looks()];
  await talk.person('ana').click(talk.last, 'Skip');
  await expect.poll(looks, PATIENT).toBeGreaterThan(before + 3);
  expect(postedAfter(talk, ts)).toEqual([]);
  await talk.after(async () => lift());
  expect(talk.topic).not.toBe('withheld');
}, 120_000);

test('a repository that lists the channel goes on being shown', async () => {
  const config = { repositories: [{ name: 'shop', path: makeRepo(SHOP), channels: ['CGENERAL'] }] };
  const talk = await start({ repo: null, config });
  expect(textOf(talk.root)).toContain('Repository: shop');
  share();
  await talk.say('ben', PROBLEM);
  expect(talk.topic).toBe('purpose.success');
}, 120_000);
