import type { Redis } from 'ioredis';
import { z } from 'zod';
import { type Card, cardSchema } from '../../../schemas/memory.js';
import { json } from '../../../schemas/stored.js';
import type { Encoder } from '../../adapters/model/encoder.js';
import { ENCODER } from '../../adapters/model/search-models.js';
import { keys } from '../../adapters/redis/keys.js';
import { runAll } from '../../runtime/backup/keyspace.js';
import { inGroups } from '../../text/groups.js';
import { termsByLine } from './ranking.js';
import { vectorsOf } from './vectors.js';

const CHANGES_AT_ONCE = 200;

/** The stems are stored, since finding them is most of the cost of building an index. */
const storedSchema = json(
  z.object({
    card: cardSchema,
    terms: z.array(z.tuple([z.array(z.string()), z.array(z.string())])),
    /** In base64, by the name of the model that made them. Any that don't name one are made again. */
    vectors: z.record(z.string(), z.string()).catch({}),
  }),
);
export type StoredCard = z.infer<typeof storedSchema>;

/** A change is numbered by the clock and above all others, so that numbers rise even across a restore. */
const LOG = `
local now, last = redis.call('TIME'), redis.call('ZRANGE', KEYS[2], -1, -1, 'WITHSCORES')[2]
redis.call('ZADD', KEYS[2], string.format('%.0f', math.max(now[1] * 1e6 + now[2], (last or 0) + 1)), KEYS[1])`;
const PUT = `redis.call('SET', KEYS[1], ARGV[1]) ${LOG}`;
const PUT_LATE = `if redis.call('EXISTS', KEYS[3]) == 0 then return end redis.call('SET', KEYS[1], ARGV[1], 'NX') ${LOG}`;
const REPLACE = `if redis.call('GET', KEYS[1]) ~= ARGV[2] then return end ${PUT}`;

/** The cards in Redis, and the order in which they last changed. */
export class CardStore {
  constructor(private readonly redis: Redis) {}

  /** With `lateFor`, a conversation's id, it neither replaces a card nor outlives that conversation. */
  async put(key: string, card: Card, lateFor?: string): Promise<void> {
    const named = [key, keys.cards, ...(lateFor ? [keys.record(lateFor)] : [])];
    await this.redis.eval(
      lateFor ? PUT_LATE : PUT,
      named.length,
      ...named,
      JSON.stringify({ card, terms: termsByLine(card) }),
    );
  }

  /** Does nothing to a card that has them, or that is amended or deleted meanwhile. False without the encoder. */
  async addVectors(key: string, encoder: Encoder): Promise<boolean> {
    const before = await this.redis.get(key);
    const { data: stored } = storedSchema.safeParse(before);
    if (before === null || !stored || ENCODER.name in stored.vectors) return true;
    const made = await vectorsOf(stored.card, encoder);
    if (!made) return false;
    const vectors = { ...stored.vectors, [ENCODER.name]: Buffer.from(made).toString('base64') };
    await this.redis.eval(REPLACE, 2, key, keys.cards, JSON.stringify({ ...stored, vectors }), before);
    return true;
  }

  async remove(names: string[]): Promise<void> {
    if (names.length > 0) await runAll(this.redis.multi().unlink(names).zrem(keys.cards, names));
  }

  /** Nothing for one that is gone or damaged. */
  async read(names: string[]): Promise<(StoredCard | undefined)[]> {
    const texts = names.length > 0 ? await this.redis.mget(names) : [];
    return texts.map((text) => storedSchema.safeParse(text).data);
  }

  /** The next few changes, oldest first. */
  async changesAfter(change: string): Promise<{ key: string; change: string; stored?: StoredCard }[]> {
    const { redis } = this;
    const found = await redis.zrangebyscore(
      keys.cards,
      `(${change}`,
      '+inf',
      'WITHSCORES',
      'LIMIT',
      0,
      CHANGES_AT_ONCE,
    );
    const pairs = inGroups(found, 2).map(([key = '', number = '']) => ({ key, change: number }));
    const cards = await this.read(pairs.map(({ key }) => key));
    return pairs.map((pair, index) => ({ ...pair, stored: cards[index] }));
  }
}
