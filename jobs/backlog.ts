import type { Job, Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { keys } from '../src/adapters/redis/keys.js';
import type { Backlog } from '../src/adapters/metrics.js';
import { GAP_KEYS } from '../src/runtime/catch-up/heard.js';
import { Stalled } from '../src/runtime/conversation/stalled.js';
import { QUEUE_NAMES, withQueue } from './queues.js';
import { SCORES_QUEUE } from './tournament-fan-out.js';

/** A job that waits for room in its lane is younger than those that fill it, so those stand for it. */
async function oldestJobMsIn(queue: Queue): Promise<number> {
  // One that ends between the two reads behind this call is missing.
  const oldest: (Job | undefined)[] = await queue.getJobs(['active', 'waiting'], 0, 0, true);
  return Math.max(0, ...oldest.map((job) => (job ? Date.now() - job.timestamp - (job.opts.delay ?? 0) : 0)));
}

/** Counts what waits, from the indexes alone. It writes nothing. */
export async function readBacklog(redis: Redis): Promise<Backlog> {
  const byQueue = async <Value>(read: (queue: Queue) => Promise<Value>) => {
    const entryOf = async (name: string) => [name, await withQueue(redis, name, read)] as const;
    return Object.fromEntries(await Promise.all([...QUEUE_NAMES, SCORES_QUEUE].map(entryOf)));
  };
  // Due times are on Redis's clock.
  const [seconds, microseconds] = await redis.time();
  const nowMs = Number(seconds) * 1000 + Math.floor(Number(microseconds) / 1000);
  const [due, [, firstMs = nowMs], setAside, queues, oldestJobMs, stalled, behind] = await Promise.all([
    redis.zcount(keys.due, '-inf', nowMs),
    redis.zrange(keys.due, '0', '0', 'WITHSCORES'),
    redis.scard(keys.anyAside),
    byQueue((queue) => queue.getJobCounts('waiting', 'active', 'delayed')),
    byQueue(oldestJobMsIn),
    new Stalled(redis).countByReason(),
    redis.zcard(GAP_KEYS.behind),
  ]);
  const oldestDueMs = Math.max(0, nowMs - Number(firstMs));
  return { due, oldestDueMs, setAside, queues, oldestJobMs, stalled, behind };
}
