import { once } from 'node:events';
import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import type { Settings } from '../schemas/settings.js';
import { connectRedis, refuseCluster, refuseUnanswered } from '../src/adapters/redis/connect.js';
import { startEmbeddedRedis } from '../src/adapters/redis/embedded.js';
import type { Teardown } from './teardown.js';

const REDIS_START_MS = 30_000;

/** `redis` fails at once while the server is away, so that nothing is acknowledged. Jobs wait on `patientRedis`. */
export async function openRedis(
  { redisUrl, dataDir }: Settings,
  logger: Logger,
  teardown: Teardown,
): Promise<{ redis: Redis; patientRedis: Redis }> {
  let url = redisUrl;
  if (url === undefined) {
    const embedded = await startEmbeddedRedis(dataDir, (line) => logger.info(line));
    teardown.add(() => embedded.stop());
    url = embedded.url;
  }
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
