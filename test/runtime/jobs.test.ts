import { expect, test } from 'vitest';
import { Refusal } from '../../src/refusal.js';
import { emit } from './echo-flow.js';
import { useRig } from './rig.js';

const rig = useRig();
const job = { type: 'job', id: '$.50', name: 'clean_up', input: { repo: 'shop', sessionId: 'a' } } as const;
const result = { removed: true, changedFiles: [] };
const done = `done: ${JSON.stringify(result)}`;

test('a job that is started twice runs once, and its result comes back', async () => {
  const runs: unknown[] = [];
  await rig.bot.work({ clean_up: async (input, context) => (runs.push({ input, ...context }), result) });
  const talk = await rig.open();
  await talk.send(emit(job, job));
  await talk.reads(['Hello', done]);
  expect(runs).toMatchObject([{ input: job.input, id: `${talk.id}.50`, channel: 'CGENERAL', shared: false }]);
});

test('a slow job reports its latest progress', async () => {
  const talk = await rig.open();
  await rig.bot.work({
    async clean_up(_, context) {
      for (let count = 1; count <= 40; count++) await context.progress(count, 100);
      await rig.slack.until(() => talk.texts().length > 1);
      return result;
    },
  });
  await talk.send(emit(job));
  await talk.reads(['Hello', 'progress: 40/100', done]);
});

test.each([
  [new Refusal('The repository is gone.'), 1, 'The repository is gone.'],
  [new Error('token xoxb-secret'), 3, 'failed 3 times'],
])('a job that throws %s runs %i times', async (error, expectedRuns, said) => {
  let runs = 0;
  await rig.bot.work({ clean_up: () => (runs++, Promise.reject(error)) });
  const talk = await rig.open();
  await talk.send(emit(job));
  await talk.reads(['Hello', expect.stringContaining(said)]);
  expect(runs).toBe(expectedRuns);
  expect([...rig.logs, ...talk.texts()].join()).not.toContain('secret');
});

test('a passing failure is retried', async () => {
  let runs = 0;
  await rig.bot.work({ clean_up: async () => (++runs === 1 ? Promise.reject(new Error('busy')) : result) });
  const talk = await rig.open();
  await talk.send(emit(job));
  await talk.reads(['Hello', done]);
});

test.each([
  [{ name: 'mow_lawn' }, 'no job called "mow_lawn"'],
  [{ input: { repo: 5 } }, 'a fault in the bot'],
])('a job with %j fails in the thread', async (change, said) => {
  await rig.bot.work({ clean_up: async () => result });
  const talk = await rig.open();
  await talk.send(emit({ ...job, ...change }));
  await talk.reads(['Hello', expect.stringContaining(said)]);
});

test('a job that has stalled too often fails in the thread', async () => {
  const talk = await rig.open();
  await talk.send(emit(job));
  // BullMQ's count of the workers that died holding this job.
  await rig.bot.redis.hset(`discover:jobs:repo:${talk.id}.50`, 'stc', 6);
  await rig.bot.work({ clean_up: async () => result });
  await talk.reads(['Hello', expect.stringContaining('interrupted every time')]);
});

test('a delayed job waits', async () => {
  const talk = await rig.open();
  await talk.send(emit({ ...job, delayMs: 3_600_000 }));
  expect(await rig.bot.redis.zrange('discover:jobs:repo:delayed', '0', '-1')).toEqual([`${talk.id}.50`]);
});

test('recovery advances an event whose process died after storing it', async () => {
  await rig.store();
  await rig.bot.work();
  await rig.settled();
  expect(rig.slack.history('CGENERAL')).toHaveLength(1);
});
