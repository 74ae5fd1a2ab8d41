import type { Redis } from 'ioredis';
import { z } from 'zod';
import { json } from '../../../schemas/stored.js';
import { keys } from '../../adapters/redis/keys.js';
import { GAP_KEYS } from '../catch-up/heard.js';
import { CAUGHT_UP } from '../catch-up/intake-script.js';
import type { LeasedConversation } from './leased.js';
import type { Runtime } from './runtime.js';

const stallSchema = z.object({
  /** Slack's code, or what is wrong with the stored state. */
  reason: z.string(),
  /** The kind of effect that can't be delivered, or `state`. */
  type: z.string(),
  atMs: z.number(),
});
export type Stall = z.infer<typeof stallSchema>;

/** The first time stands for as long as the conversation doesn't move. Its next step takes it off the list. */
const NOTE = `
local id, stall = ARGV[1], cjson.decode(ARGV[2])
if redis.call('EXISTS', KEYS[2]) == 0 then return end
local before = redis.call('HGET', KEYS[1], id)
if before then stall.atMs = cjson.decode(before).atMs end
redis.call('HSET', KEYS[1], id, cjson.encode(stall))
if ARGV[3] == '1' then redis.call('HDEL', KEYS[2] .. ':heard', '${CAUGHT_UP}') end`;

/** Lists the conversation whose lease is held. It throws if the lease has gone, as another process may have moved it on. */
export async function markStalled(
  { store, now }: Pick<Runtime, 'store' | 'now'>,
  leased: LeasedConversation,
  why: Omit<Stall, 'atMs'>,
  { isShutOut = false } = {},
): Promise<void> {
  await leased.mark();
  const stall = JSON.stringify({ ...why, atMs: now() });
  // Where the bot is shut out it may hear nothing either, so that thread is read again before its next event.
  await store.redis.eval(NOTE, 2, keys.stalled, keys.record(leased.id), leased.id, stall, Number(isShutOut));
}

/** The conversations that can't go on, each with why. */
export class Stalled {
  constructor(private readonly redis: Redis) {}

  async list(): Promise<[id: string, stall: Stall][]> {
    const stalls = Object.entries(await this.redis.hgetall(keys.stalled));
    return stalls.map(([id, stall]) => [id, json(stallSchema).parse(stall)]);
  }

  async countByReason(): Promise<Record<string, number>> {
    const counts: Record<string, number> = {};
    for (const [, { reason }] of await this.list()) counts[reason] = (counts[reason] ?? 0) + 1;
    return counts;
  }

  /** Has it tried now, and its thread read. False if it isn't on the list. */
  async retry(id: string): Promise<boolean> {
    if ((await this.redis.hdel(keys.stalled, id)) === 0) return false;
    await Promise.all([
      this.redis.zadd(keys.due, Date.now(), id),
      this.redis.zadd(GAP_KEYS.behind, 'NX', 0, id),
    ]);
    return true;
  }

  /** Everything is kept, but it is neither listed nor tried again until something happens in it. */
  async giveUp(id: string): Promise<boolean> {
    const [wasListed] = await Promise.all([
      this.redis.hdel(keys.stalled, id),
      this.redis.zrem(GAP_KEYS.active, id),
    ]);
    return wasListed === 1;
  }
}
