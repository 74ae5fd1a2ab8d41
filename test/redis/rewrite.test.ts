import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { connectRedis } from '../../src/adapters/redis/connect.js';
import { keys } from '../../src/adapters/redis/keys.js';
import { requestRewrite, Rewriter } from '../../src/adapters/redis/rewrite.js';
import { startTestRedis } from '../support/redis.js';
import { startWorld } from '../support/service.js';
import { Talk } from '../support/talk.js';

const PATIENT = { timeout: 40_000, interval: 200 };

/** Gives a reader of all the server's files. A rewrite is made to write plain text, in which a word can be seen. */
async function filesOf(redis: Redis): Promise<() => string> {
  await redis.config('SET', 'aof-use-rdb-preamble', 'no');
  const [, folder] = z.tuple([z.string(), z.string()]).parse(await redis.config('GET', 'dir'));
  return () =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
      .join('\n');
}

function connect(url: string): Redis {
  const redis = connectRedis(url);
  onTestFinished(() => redis.disconnect());
  return redis;
}

async function startRewriter() {
  const server = await startTestRedis();
  onTestFinished(() => server.stop());
  const redis = connect(server.url);
  const warnings: string[] = [];
  const rewriter = new Rewriter(redis, (message) => warnings.push(message), { settleMs: 0, gapMs: 60_000 });
  onTestFinished(() => rewriter.stop());
  return { redis, rewriter, warnings };
}

test.each(['a deleted message', 'delete data'])(
  "the words of %s leave Redis's files",
  async (how) => {
    const world = await startWorld();
    const files = await filesOf(connect(world.redisUrl));
    const other = await Talk.start(world, 'Export numbat orders');
    const talk = await Talk.start(world, 'Export refunds as CSV');
    await talk.say('ben', 'The quokka desk retypes every refund by hand.');
    expect(files()).toContain('quokka');

    if (how === 'delete data') {
      await talk.say('ana', 'delete data');
      await talk.say('ana', 'delete for good', 'data_deleted');
    } else {
      for (const said of talk.messages().filter(({ user }) => user === 'UBEN'))
        await talk.person('ben').delete(said);
    }
    await expect.poll(() => files().includes('quokka'), PATIENT).toBe(false);
    await expect.poll(files, PATIENT).toContain(other.root.ts);
  },
  120_000,
);

test('requests from before a start share one rewrite, and the next waits its turn', async () => {
  const { redis, rewriter } = await startRewriter();
  const rewrites = async () => /cmdstat_bgrewriteaof:calls=(\d+)/.exec(await redis.info('commandstats'))?.[1];
  await rewriter.wake();
  expect(await rewrites()).toBeUndefined();

  await requestRewrite(redis);
  await requestRewrite(redis);
  await Promise.all([rewriter.wake(), rewriter.wake()]);
  expect([await rewrites(), await redis.exists(keys.rewriteWanted)]).toEqual(['1', 0]);

  await requestRewrite(redis);
  void rewriter.wake();
  await expect.poll(() => redis.info('commandstats'), PATIENT).toContain('cmdstat_pttl:calls=2');
  expect([await rewrites(), await redis.exists(keys.rewriteWanted)]).toEqual(['1', 1]);
});

test('a refusal is logged, and not tried again', async () => {
  const { redis, rewriter, warnings } = await startRewriter();
  await redis.call('ACL', 'SETUSER', 'default', '-bgrewriteaof');
  await requestRewrite(redis);
  await rewriter.wake();
  expect(warnings).toEqual([expect.stringContaining('refuses BGREWRITEAOF')]);
});
