import { setTimeout as sleep } from 'node:timers/promises';
import { once } from 'node:events';
import { afterAll, expect, test } from 'vitest';
import { connectRedis } from '../../src/adapters/redis/connect.js';
import { withLock } from '../../src/adapters/redis/lock.js';
import { startTestRedis } from '../support/redis.js';
import { startScript } from '../support/script.js';

const server = await startTestRedis();
const redis = connectRedis(server.url);
afterAll(async () => {
  redis.disconnect();
  await server.stop();
});

test('thirty read-then-write updates at once lose none', async () => {
  let total = 0;
  const add = async () => {
    const seen = total;
    await sleep(2);
    total = seen + 1;
  };
  await Promise.all(Array.from({ length: 30 }, () => withLock(redis, 'total', add)));
  expect(total).toBe(30);
});

test('work that throws frees the lock', async () => {
  await expect(withLock(redis, 'broken', () => Promise.reject(new Error('no')))).rejects.toThrow('no');
  expect(await redis.exists('discover:lock:broken')).toBe(0);
});

test('a live holder renews the lock, and a killed one frees it', async () => {
  const holder = await startScript(`
    const { connectRedis } = await import('./dist/src/adapters/redis/connect.js');
    const { withLock } = await import('./dist/src/adapters/redis/lock.js');
    await withLock(connectRedis('${server.url}'), 'held', () => new Promise(() => console.log('ready')));`);
  await redis.persist('discover:lock:held');
  await expect.poll(() => redis.pttl('discover:lock:held'), { timeout: 30_000 }).toBeGreaterThan(0);

  holder.kill('SIGKILL');
  expect(await withLock(redis, 'held', async () => 'mine')).toBe('mine');
});

test('a holder learns that it lost the lock, and leaves the new holder alone', async () => {
  await withLock(redis, 'lost', async (lost) => {
    await redis.set('discover:lock:lost', 'another');
    await once(lost, 'abort');
  });
  expect(await redis.get('discover:lock:lost')).toBe('another');
});

test('a holder goes on through renewals that Redis refuses', async () => {
  const refusals = async () =>
    (await redis.info('commandstats')).match(/cmdstat_pexpire:.*rejected_calls=[1-9]/);
  await withLock(redis, 'refused', async (lost) => {
    await redis.persist('discover:lock:refused');
    await redis.config('SET', 'min-replicas-to-write', 1);
    await expect.poll(refusals, { timeout: 30_000 }).not.toBeNull();
    await redis.config('SET', 'min-replicas-to-write', 0);
    await expect.poll(() => redis.pttl('discover:lock:refused'), { timeout: 30_000 }).toBeGreaterThan(0);
    expect(lost.aborted).toBe(false);
  });
});

test('those who wait in one process get the lock in the order that they came', async () => {
  const order: number[] = [];
  const comers = [...Array.from({ length: 12 }).keys()];
  await Promise.all(
    comers.map(async (comer) => {
      await sleep(comer);
      await withLock(redis, 'line', () => sleep(20).then(() => order.push(comer)));
    }),
  );
  expect(order).toEqual(comers);
});
