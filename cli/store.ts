import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { createEraser } from '../jobs/erase.js';
import { JobQueues, QUEUE_NAMES, QUEUE_PREFIX } from '../jobs/queues.js';
import type { Settings } from '../schemas/settings.js';
import { Tokens } from '../src/app/mcp/tokens.js';
import { requestErasure } from '../src/app/purge.js';
import { listAside, type AsideItem } from '../src/runtime/backup/aside.js';
import { backUp, type Tally } from '../src/runtime/backup/backup.js';
import { findThread } from '../src/runtime/backup/keyspace.js';
import { restore } from '../src/runtime/backup/restore.js';
import { connectOnce } from '../src/adapters/redis/connect.js';
import { Refusal } from '../src/refusal.js';
import { redisUrlOf } from './service-redis.js';
import { Teardown } from './teardown.js';

/** What an operator can do to the stored data. */
export interface StoredData {
  backUp(path: string): Promise<Tally>;
  restore(path: string, options?: { replace?: boolean }): Promise<Tally>;
  aside(): Promise<AsideItem[]>;
  /** The conversation in a thread, in whichever workspace. */
  find(channel: string, thread: string): Promise<string | undefined>;
  erase(id: string): Promise<boolean>;
  /** Gives the conversations that were asked to erase this person's words. */
  eraseWordsOf(user: string): Promise<string[]>;
  tokens: Tokens;
}

/** Reaches the service's Redis. An embedded one is joined if it runs, and otherwise started for the while. */
export async function withStoredData<Result>(
  where: Pick<Settings, 'redisUrl' | 'dataDir'>,
  work: (data: StoredData) => Promise<Result>,
  { mayCreate = false } = {},
): Promise<Result> {
  if (!mayCreate && where.redisUrl === undefined && !existsSync(join(where.dataDir, 'redis'))) {
    throw new Refusal(
      `Nothing is stored in ${where.dataDir}. Set DISCOVER_DATA_DIR or REDIS_URL as the service has it.`,
    );
  }
  const teardown = new Teardown();
  try {
    const redis = await connectOnce(await redisUrlOf(where, console.error, teardown));
    teardown.add(() => redis.disconnect());
    const openJobs = (): JobQueues => {
      const jobs = new JobQueues({ redis, logger: pino({ enabled: false }) });
      teardown.add(() => jobs.close());
      return jobs;
    };
    const queueKeys = QUEUE_NAMES.map((name) => `${QUEUE_PREFIX}:${name}`);
    return await work({
      backUp: (path) => backUp(redis, queueKeys, path),
      restore: (path, options) => restore(redis, openJobs, path, options),
      tokens: new Tokens(redis),
      aside: () => listAside(redis),
      find: (channel, thread) => findThread(redis, channel, thread),
      eraseWordsOf: (user) => requestErasure(redis, user, Date.now()),
      erase: (id) => createEraser(redis, where.dataDir).erase(id),
    });
  } finally {
    await teardown.run();
  }
}
