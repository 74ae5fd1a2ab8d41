import type { Redis } from 'ioredis';
import { z } from 'zod';
import { keys, PREFIX } from '../../adapters/redis/keys.js';
import { ownerOf, scanNames } from '../backup/keyspace.js';
import { URGENT } from './intake-script.js';
import { GAP_KEYS, isWatched, watchedSchema } from './heard.js';

const { gap: GAP, active: ACTIVE, behind: BEHIND } = GAP_KEYS;
const LEASE = `${PREFIX}catchup:lease`;
const BACKOFF = `${PREFIX}hold:catchup`;
const IN_VIEW = 100;

/**
 * A gap is named by when it ended, on Redis's clock. Conversations that an earlier gap left unread stay ahead of those
 * that have been read since, or gaps in quick succession would keep the quietest from ever being read.
 */
const RECORD_GAP = `
local clock = redis.call('TIME')
local now, last = clock[1] * 1000 + math.floor(clock[2] / 1000), tonumber(redis.call('GET', KEYS[1]) or 0)
if ARGV[1] ~= '' and last > now - ARGV[1] then return end
redis.call('SET', KEYS[1], string.format('%d', math.max(now, last + 1)))
local lowest = redis.call('ZRANGEBYSCORE', KEYS[2], '(0', '+inf', 'WITHSCORES', 'LIMIT', 0, 1)[2]
local highest = redis.call('ZREVRANGE', KEYS[3], 0, 0, 'WITHSCORES')[2]
local weight = lowest and highest and math.min(1, lowest / (highest + 1000)) or 1
redis.call('ZUNIONSTORE', KEYS[2], 2, KEYS[2], KEYS[3], 'WEIGHTS', 1, weight, 'AGGREGATE', 'MAX')`;

const NEXT = `
local holder = redis.call('GET', KEYS[3])
if (holder and holder ~= ARGV[1]) or redis.call('EXISTS', KEYS[2]) == 0 then return false end
redis.call('SET', KEYS[3], ARGV[1], 'PX', ARGV[2])
return {redis.call('GET', KEYS[1]) or '', redis.call('PTTL', KEYS[4]),
  redis.call('ZREVRANGE', KEYS[2], 0, ${IN_VIEW - 1})}`;

const LET_GO = `if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end`;

const nextSchema = z
  .tuple([z.string(), z.number(), z.array(z.string())])
  .transform(([gap, waitMs, behind]) => ({
    gap,
    /** What is left of Slack's `Retry-After`. */
    waitMs,
    behind,
  }));
type Next = z.infer<typeof nextSchema>;

/** The times in which events may have been missed, and the conversations that are still to be read for the last. */
export class Gaps {
  constructor(private readonly redis: Redis) {}

  /** Puts every conversation behind, unless another process has done so in the last `coveredMs`. */
  async record(coveredMs?: number): Promise<void> {
    await this.redis.eval(RECORD_GAP, 3, GAP, BEHIND, ACTIVE, coveredMs ?? '');
  }

  async hasWork(): Promise<boolean> {
    return (await this.redis.exists(BEHIND)) === 1;
  }

  /**
   * Takes or renews the one reader's lease, as Slack's limit is the workspace's. Gives those in which someone waits,
   * and then the most recently active. Nothing when all is read, or another process is reading.
   */
  async next(token: string, leaseMs: number): Promise<Next | undefined> {
    const answer = await this.redis.eval(NEXT, 4, GAP, BEHIND, LEASE, BACKOFF, token, leaseMs);
    return answer === null ? undefined : nextSchema.parse(answer);
  }

  async letGo(token: string): Promise<void> {
    await this.redis.eval(LET_GO, 1, LEASE, token);
  }

  async backOff(waitMs: number): Promise<void> {
    await this.redis.set(BACKOFF, '', 'PX', Math.ceil(waitMs));
  }

  /** Once after an upgrade or a restore, finds the conversations to watch. */
  async index(nowMs: number, stopping: AbortSignal): Promise<void> {
    const { redis } = this;
    if (await redis.exists(keys.catchUpIndexed)) return;
    const watch = async (name: string): Promise<void> => {
      const id = ownerOf(name);
      if (id && name === `c:${id}:held`) await redis.zadd(BEHIND, 'GT', URGENT - nowMs, id);
      // An earlier version's stalled conversation is on no list, and may be finished.
      if (id && name === `c:${id}:outbox`) await redis.zadd(BEHIND, 'NX', 0, id);
      if (!id || name !== `c:${id}`) return;
      const [summary] = await redis.hmget(keys.record(id), 'summary');
      const record = watchedSchema.parse({ summary });
      if (!isWatched(record, nowMs)) return;
      const rank = record.summary?.sinceMs ?? 0;
      await Promise.all([ACTIVE, BEHIND].map((key) => redis.zadd(key, 'NX', rank, id)));
    };
    for await (const names of scanNames(redis)) {
      if (stopping.aborted) return;
      await Promise.all(names.map(watch));
    }
    await redis.set(keys.catchUpIndexed, '');
  }
}
