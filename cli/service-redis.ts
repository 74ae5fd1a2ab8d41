import { once } from 'node:events';
import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import type { Settings } from '../schemas/settings.js';
import { connectRedis, refuseCluster, refuseUnanswered } from '../src/adapters/redis/connect.js';
import { startEmbeddedRedis } from '../src/adapters/redis/embedded.js';
import type { Teardown } from './teardown.js';

const REDIS_START_MS = 30_000;

/** `REDIS_URL`, or else the address of the embedded server, which is started or joined. */
export async function redisUrlOf(
  { redisUrl, dataDir }: Pick<Settings, 'redisUrl' | 'dataDir'>,
  say: (line: string) => void,
  teardown: Teardown,
): Promise<string> {
  if (redisUrl !== undefined) return redisUrl;
  const embedded = await startEmbeddedRedis(dataDir, say);
  teardown.add(() => embedded.stop());
  return embedded.url;
}

/** `redis` fails at once while the server is away, so that nothing is acknowledged. Jobs wait on `patientRedis`. */
export async function openRedis(
  settings: Settings,
  logger: Logger,
  teardown: Teardown,
): Promise<{ redis: Redis; patientRedis: Redis }> {
  const url = await redisUrlOf(settings, (line) => logger.info(line), teardown);
  const retryStrategy = (attempt: number) => Math.min(attempt * 50, 1000);
  const redis = connectRedis(url, { enableOfflineQueue: false, maxRetriesPerRequest: 0, retryStrategy });
  const patientRedis = connectRedis(url, { retryStrategy });
  let lost = false;
  redis.on('ready', () => {
    if (lost) logger.info('Redis is back');
    lost = false;
  });
  for (const connection of [redis, patientRedis]) {
    teardown.add(() => connection.disconnect());
    connection.on('error', ({ message }: Error) => {
      if (!lost) logger.error({ reason: message }, 'Redis is out of reach');
      lost = true;
    });
  }
  await once(redis, 'ready', { signal: AbortSignal.timeout(REDIS_START_MS) }).catch(refuseUnanswered);
  await refuseCluster(redis);
  return { redis, patientRedis };
}
