import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { connectOnce, refuseUnanswered, socketUrl } from '../../adapters/redis/connect.js';
import { startEmbeddedRedis } from '../../adapters/redis/embedded.js';
import { isListening, prepareHome } from '../../adapters/redis/server.js';
import type { Surroundings } from '../settings/load.js';
import { check, fail, ok, warn, type Check, type Verdict } from './check.js';

const TIMEOUT_MS = 5000;

/** The fields of `INFO`, and `appendfsync` if `CONFIG` is allowed. */
type Facts = Partial<Record<string, string>>;

export async function checkRedis(settings: Surroundings): Promise<Check[]> {
  let facts: Facts | undefined;
  const reached = await check('redis', async () => {
    const found = await locate(settings);
    facts = found.facts;
    return judgeServer(found.facts, found.where);
  });
  if (!facts) return [reached];
  return [
    reached,
    { name: 'redis AOF', ...judgeAof(facts) },
    { name: 'redis fsync', ...judgeFsync(facts) },
    { name: 'redis eviction', ...judgeEviction(facts) },
  ];
}

/** A running embedded server is only read, as a plain client. Otherwise one is tried out away from the data. */
async function locate({ redisUrl, dataDir }: Surroundings): Promise<{ where: string; facts: Facts }> {
  if (redisUrl) return { where: 'at REDIS_URL', facts: await readFacts(redisUrl) };
  const home = existsSync(join(dataDir, 'redis')) ? await prepareHome(dataDir) : undefined;
  if (home && (await isListening(home)))
    return { where: 'embedded and running', facts: await readFacts(socketUrl(home.socket)) };
  const folder = await mkdtemp(join(tmpdir(), 'discover-doctor-'));
  try {
    const trial = await startEmbeddedRedis(folder, console.error);
    const facts = await readFacts(trial.url).finally(() => trial.stop());
    return { where: "embedded. It isn't running, so I tried one in a temporary folder", facts };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function readFacts(url: string): Promise<Facts> {
  const limits = { connectTimeout: TIMEOUT_MS, commandTimeout: TIMEOUT_MS };
  const redis = await connectOnce(url, { ...limits, enableReadyCheck: false });
  try {
    const lines = (await redis.info().catch(refuseUnanswered)).matchAll(/^(\w+):(.*)$/gm);
    const info = Object.fromEntries(Array.from(lines, ([, name = '', value]) => [name, value] as const));
    return { ...info, appendfsync: await readFsync(redis) };
  } finally {
    redis.disconnect();
  }
}

/** Hosted servers often forbid `CONFIG`. */
async function readFsync(redis: Redis): Promise<string | undefined> {
  const reply = await redis.config('GET', 'appendfsync').catch(() => undefined);
  return z.array(z.string()).safeParse(reply).data?.[1];
}

function judgeServer(facts: Facts, where: string): Verdict {
  const { redis_version: version = '', valkey_version: valkey, role } = facts;
  const server = valkey ? `Valkey ${valkey}` : `Redis ${version}`;
  if (version.localeCompare('6.2', 'en', { numeric: true }) < 0)
    return fail(`${server} is too old.`, 'Upgrade to 6.2 or later.');
  if (role === 'slave') return fail(`This ${server} is a replica.`, 'Point REDIS_URL at its primary.');
  return ok(`${server}, ${where}.`);
}

function judgeAof({ aof_enabled: enabled, aof_last_write_status: status }: Facts): Verdict {
  if (enabled === undefined)
    return warn("Redis doesn't say.", 'Check with its provider that appendonly is yes.');
  if (enabled !== '1')
    return fail('It is off, so a restart of Redis loses answers.', 'Set `appendonly yes`.');
  return status === 'err' ? fail('Its last write failed.', "Free some space on Redis's disk.") : ok('On.');
}

function judgeFsync({ appendfsync }: Facts): Verdict {
  if (appendfsync === undefined)
    return warn(
      "Redis forbids CONFIG, so I can't tell.",
      'Check with its provider that appendfsync is always.',
    );
  return appendfsync === 'always'
    ? ok('At every write.')
    : warn(`It is "${appendfsync}", so a crash can lose acknowledged answers.`, 'Set `appendfsync always`.');
}

function judgeEviction({ maxmemory_policy: policy }: Facts): Verdict {
  if (policy === undefined)
    return warn("Redis doesn't say.", 'Check with its provider that maxmemory-policy is noeviction.');
  return policy === 'noeviction'
    ? ok('Off.')
    : fail(`With ${policy}, a full Redis deletes the bot's keys.`, 'Set `maxmemory-policy noeviction`.');
}
