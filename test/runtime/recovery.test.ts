import { Queue, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { expect, test } from 'vitest';
import { QUEUE_PREFIX } from '../../jobs/queues.js';
import { Recovery } from '../../jobs/recovery.js';
import { repeat } from '../../jobs/repeat.js';
import { Schedules } from '../../src/flows/digest/schedules.js';
import { emit } from './echo-flow.js';
import { useRig } from './rig.js';

const rig = useRig();
const job = { type: 'job', id: '$.50', name: 'clean_up', input: { repo: 'shop', sessionId: 'a' } } as const;
const result = { removed: true, changedFiles: [] };
const done = `done: ${JSON.stringify(result)}`;

/** As Redis counts them, with those inside scripts. */
async function commandsOf(redis: Redis, work: () => Promise<unknown>): Promise<string[]> {
  await redis.config('RESETSTAT');
  await work();
  const counts = [...(await redis.info('commandstats')).matchAll(/^cmdstat_(\w+):calls=(\d+)/gm)];
  return counts.flatMap(([, name, calls]) => Array.from({ length: Number(calls) }, () => name));
}

test('with only a timer waiting, a look for lost work is one command that writes nothing', async () => {
  const { redis, conversations } = rig.bot;
  const talk = await rig.open();
  await talk.send(emit({ ...job, delayMs: 3_600_000 }));
  const connection = redis.duplicate({ maxRetriesPerRequest: null });
  const worker = new Worker('repo', null, { connection, prefix: QUEUE_PREFIX });
  await worker.waitUntilReady();
  const recovery = new Recovery(redis, conversations, [worker]);
  expect(await commandsOf(redis, () => recovery.look())).toEqual(['exists']);
  await worker.close();
  connection.disconnect();
});

test('ticks ask Redis for no digest until one is due, or another process may have set one', async () => {
  const { redis } = rig.bot;
  let nowMs = Date.parse('2046-03-19T08:59:57Z');
  const daily = { schedule: { days: [1], hour: 9, minute: 0 }, zone: 'UTC' };
  const schedules = new Schedules(redis, 'T1', daily, () => nowMs);
  await schedules.enrol('C1', 'UTC');
  expect(await schedules.due()).toEqual([]);
  nowMs += 2000;
  expect(await commandsOf(redis, () => schedules.due())).toEqual([]);
  nowMs += 1000;
  expect(await schedules.due()).toEqual(['C1']);
});

test("an earlier version's job schedulers are cleared at the start", async () => {
  const { redis } = rig.bot;
  for (const name of ['recovery', 'digest']) {
    const queue = new Queue(name, { connection: redis, prefix: QUEUE_PREFIX });
    await queue.upsertJobScheduler(name, { every: 1000 });
    await queue.close();
  }
  await rig.bot.work();
  const left = await redis.keys(`${QUEUE_PREFIX}:*`);
  expect(left.filter((key) => /recovery|digest/.test(key))).toEqual([]);
});

test.each([
  ['holding it', 'active'],
  ['as it was woken for it', 'wait'],
])('an idle worker runs a job whose own worker died %s', async (_, list) => {
  const { redis } = rig.bot;
  await rig.bot.work({ clean_up: async () => result });
  const talk = await rig.open();
  await talk.send(emit({ ...job, delayMs: 3_600_000 }));
  const [queue, id] = [`${QUEUE_PREFIX}:repo`, `${talk.id}.50`];
  await expect.poll(() => redis.exists(`${queue}:marker`)).toBe(0);
  await redis.multi().zrem(`${queue}:delayed`, id).lpush(`${queue}:${list}`, id).exec();
  await talk.reads(['Hello', done]);
});

test('a tick that fails runs again', async () => {
  const failures: unknown[] = [];
  const loop = repeat(
    () => Promise.reject(new Error('OOM')),
    (error) => void failures.push(error),
  );
  await expect.poll(() => failures.length, { timeout: 20_000 }).toBeGreaterThan(1);
  await loop.stop();
});
