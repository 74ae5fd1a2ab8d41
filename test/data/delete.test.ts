import { readdirSync } from 'node:fs';
import type { Redis } from 'ioredis';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { withQueue } from '../../jobs/queues.js';
import { SCORES_QUEUE } from '../../jobs/tournament-fan-out.js';
import { buttonsOf, textOf } from '../../sandbox/index.js';
import { conversationOf } from '../../src/adapters/slack/keys.js';
import { keysWith } from '../privacy/traces.js';
import { connectRedis } from '../../src/adapters/redis/connect.js';
import { SHOP } from '../spec/team.js';
import { Talk } from '../support/talk.js';
import { openWorld, type World } from '../support/world.js';
import { discoveryOf, operate } from './store.js';

const PATIENT = { timeout: 30_000 };

let world: World;
let redis: Redis;
beforeAll(async () => {
  world = await openWorld({ repo: SHOP });
  redis = connectRedis(world.redisUrl);
});
afterAll(() => {
  redis.disconnect();
  return world.stop();
});

const idOf = (talk: Talk) => conversationOf(String(talk.posts()[0]?.metadata?.event_payload.key)) ?? '';
const tracesOf = async (talk: Talk) =>
  (await keysWith(world, idOf(talk))).filter((key) => !/:(?:seen|jobs|starts):/.test(key));
const uploads = () =>
  readdirSync(world.dataDir, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.json'));
const upload = (words: string, name: string, content: string, until = '') =>
  Talk.openedBy(
    world,
    () => world.slack.as('UANA').post('CGENERAL', `@discover ${words}`, { files: [{ name, content }] }),
    { until },
  );

it('deletes a spec once its owner confirms, and leaves no word of it in Redis', async () => {
  const talk = await Talk.start(world, 'Export quokka orders as CSV');
  await talk.say('ben', 'Support copies quokka orders by hand every Monday.');
  const question = await talk.say('ana', 'ask @Ben');
  const digest = await Talk.start(world, 'digest now');
  expect(digest.text).toContain('quokka');
  await digest.whispered('ana', () => digest.send('ana', 'snooze 1'));
  expect(textOf(await talk.whispered('ben', () => talk.send('ben', 'delete data')))).toContain(
    'for the owner',
  );

  const asked = await talk.say('ana', 'Delete data.');
  expect(talk.text).toMatch(/Goes:.*answers.*\n.*Stays:.*Slack.*branch.*documents/);
  await talk.person('ana').click(asked, 'Keep the data');
  const late = await talk.whispered('ana', () => talk.person('ana').click(asked, 'Delete for good'));
  expect(textOf(late)).toContain('changed nothing');
  expect(await keysWith(world, 'quokka')).toContain(`discover:c:${idOf(talk)}`);

  await talk.say('ana', 'delete data');
  await talk.click('ana', 'Delete for good', 'data_deleted');
  expect(talk.posts().flatMap(buttonsOf)).toEqual([]);
  const stale = await talk.whispered('ben', () => talk.person('ben').click(question, 'Skip'));
  expect(textOf(stale)).toContain('I no longer have');
  await talk.send('ana', 'one more quokka');
  expect(await keysWith(world, 'quokka')).toEqual([]);
  await expect.poll(() => tracesOf(talk), PATIENT).toEqual([]);
  expect(await redis.zcard('discover:jobs:work:delayed')).toBe(0);
  await talk.person('ben').openHome();
  expect(textOf(await world.slack.until(() => talk.person('ben').home()))).toContain(
    'Nothing is waiting on you',
  );
}, 120_000);

it('deletes an upload with the last thread that uses it, whether cancelled or finished', async () => {
  const pick = await upload('pick', 'discovery.json', discoveryOf('Wombat'));
  const tournament = await upload('tournament', 'discovery.json', discoveryOf('Wombat'), 'tournament_done');
  await pick.say('ana', 'cancel');
  await pick.say('ana', 'delete data');
  await pick.say('ana', 'delete for good', 'data_deleted');
  expect(uploads()).toHaveLength(1);

  expect(await operate(world, (data) => data.find('CGENERAL', tournament.root.ts))).toBe(idOf(tournament));
  expect(await operate(world, (data) => data.erase(idOf(tournament)))).toBe(true);
  expect(uploads()).toEqual([]);
  expect(await keysWith(world, 'wombat')).toEqual([]);
  await expect.poll(() => tracesOf(tournament), PATIENT).toEqual([]);
  expect(await operate(world, (data) => data.erase(idOf(tournament)))).toBe(false);
}, 120_000);

it('lets a tournament that is being scored bring nothing back', async () => {
  const rows = Array.from({ length: 1500 }, (_, index) => `Numbat ${index},${index % 97}`);
  const talk = await upload('tournament', 'ideas.csv', ['name,impact', ...rows].join('\n'));
  // At full speed it could end before it is deleted.
  await withQueue(redis, SCORES_QUEUE, (queue) => queue.setGlobalRateLimit(1, 200));
  onTestFinished(async () => {
    await withQueue(redis, SCORES_QUEUE, (queue) => queue.removeGlobalRateLimit());
  });
  await talk.send('ana', 'impact=1');
  await expect.poll(() => redis.keys('discover:c:*:scores'), { ...PATIENT, interval: 5 }).toHaveLength(1);
  await operate(world, (data) => data.erase(idOf(talk)));
  await expect.poll(() => redis.keys('discover:jobs:tournament*:active'), PATIENT).toEqual([]);
  await expect
    .poll(async () => [...(await keysWith(world, 'numbat')), ...(await tracesOf(talk))], PATIENT)
    .toEqual([]);
  expect(talk.posts('tournament_done')).toEqual([]);
}, 120_000);
