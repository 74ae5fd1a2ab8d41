import type { Redis } from 'ioredis';
import { z } from 'zod';
import { storedInputSchema } from '../../schemas/command.js';
import { eventSchema } from '../../schemas/event.js';
import type { Gone } from '../../schemas/privacy.js';
import { asideSchema, json, queuedJobSchema } from '../../schemas/stored.js';
import { announce, ERASED } from '../adapters/redis/broadcast.js';
import { keys, PREFIX } from '../adapters/redis/keys.js';
import { CardStore } from '../delivery/memory/card-store.js';
import { scanNames } from '../runtime/backup/keyspace.js';
import { Store } from '../runtime/conversation/store.js';
import { isEventOf } from '../runtime/thread/erasing.js';
import { dropQuotations, type Prints } from '../text/prints.js';
import { isKeptInputs } from './commands/ledger.js';

/** Changes a hash's field only if nobody else has meanwhile. */
const SWAP_FIELD = `if redis.call('HGET', KEYS[1], ARGV[1]) == ARGV[2] then redis.call('HSET', KEYS[1], ARGV[1], ARGV[3]) end`;
/** Replaces a list's entry in its place, if it is still there. */
const SWAP_ENTRY = `if redis.call('LINSERT', KEYS[1], 'BEFORE', ARGV[1], ARGV[2]) > 0 then redis.call('LREM', KEYS[1], 1, ARGV[1]) end`;

/** Nothing if the JSON quotes none of the words. */
function cleaned(text: string, prints: Prints): string | undefined {
  const value = json(z.unknown()).safeParse(text).data;
  return dropQuotations(value, prints) ? JSON.stringify(value) : undefined;
}

/** Takes a deleted message, or a person's words, out of what Redis holds beside a conversation's state. */
export class Purge {
  constructor(
    private readonly redis: Redis,
    private readonly id: string,
    private readonly gone: Gone | undefined,
    private readonly prints: Prints,
  ) {}

  /** It is safe to run again. */
  async run(): Promise<void> {
    const { redis, id } = this;
    await announce(redis, ERASED, id);
    await this.#cleanAside();
    await this.#cleanCard();
    for (const key of [`${keys.record(id)}:chores`, ...(await redis.smembers(keys.specsOf(id)))])
      await this.#cleanHash(key);
    for await (const names of scanNames(redis)) {
      for (const name of names) {
        if (/^jobs:[^:]+:[^:]+$/.test(name) && name.includes(`:${id}.`)) await this.#cleanJob(PREFIX + name);
        else if (isKeptInputs(name)) await this.#cleanKept(PREFIX + name);
      }
    }
  }

  async #cleanHash(key: string): Promise<void> {
    for (const [field, text] of Object.entries(await this.redis.hgetall(key))) {
      const after = cleaned(text, this.prints);
      if (after) await this.redis.eval(SWAP_FIELD, 1, key, field, text, after);
    }
  }

  /** A finished job needs no input, and its own may hold the words as they read before an edit. */
  async #cleanJob(key: string): Promise<void> {
    const [text, finishedOn] = await this.redis.hmget(key, 'data', 'finishedOn');
    const { data: job } = json(queuedJobSchema.loose()).safeParse(text);
    if (!text || !job) return;
    const after = finishedOn ? JSON.stringify({ ...job, input: null }) : cleaned(text, this.prints);
    if (after && after !== text) await this.redis.eval(SWAP_FIELD, 1, key, 'data', text, after);
  }

  async #cleanAside(): Promise<void> {
    const key = `${keys.record(this.id)}:aside`;
    for (const entry of await this.redis.lrange(key, 0, -1)) {
      const { data: aside } = json(asideSchema).safeParse(entry);
      const event = json(eventSchema).safeParse(aside?.item).data;
      const item = aside && cleaned(aside.item, this.prints);
      if (event && this.gone && isEventOf(this.gone, event))
        await new Store(this.redis).run('settleAside', this.id, entry, '', '', '', '[]');
      else if (item) await this.redis.eval(SWAP_ENTRY, 1, key, entry, JSON.stringify({ ...aside, item }));
    }
  }

  /** Putting it anew also drops its stems and vectors. */
  async #cleanCard(): Promise<void> {
    const cards = new CardStore(this.redis);
    const key = keys.card(this.id);
    const [stored] = await cards.read([key]);
    if (stored && dropQuotations(stored.card, this.prints)) await cards.put(key, stored.card);
  }

  /** A reply or a command that was kept while a button asked what it was for. */
  async #cleanKept(key: string): Promise<void> {
    const { gone } = this;
    if (!gone) return;
    for (const entry of await this.redis.lrange(key, 0, -1)) {
      const { id, held } = json(storedInputSchema).safeParse(entry).data ?? {};
      const ts = held?.kind === 'reply' ? held.event.ts : held?.source?.ts;
      const isHere = (): boolean => id === this.id || cleaned(entry, this.prints) !== undefined;
      if ('ts' in gone ? ts === gone.ts : key.endsWith(`:${gone.user}`) && isHere())
        await this.redis.lrem(key, 0, entry);
    }
  }
}

/** Asks each conversation that knows this person to erase their words. Gives their ids. The service does the rest. */
export async function requestErasure(redis: Redis, user: string, atMs: number): Promise<string[]> {
  const asked = new Set<string>();
  for await (const names of scanNames(redis)) {
    for (const name of names) {
      if (isKeptInputs(name) && name.endsWith(`:${user}`)) await redis.del(PREFIX + name);
      const id = /^c:([0-9a-f]{16})$/.exec(name)?.[1];
      if (id === undefined || asked.has(id)) continue;
      const lists = ['inbox', 'held', 'aside'].map((box) => redis.lrange(`${keys.record(id)}:${box}`, 0, -1));
      const texts = (await Promise.all([redis.hvals(keys.record(id)), ...lists])).flat();
      const isKnown = texts.some((text) => text.includes(`"${user}"`) || text.includes(`"${user}\\"`));
      if (isKnown && (await new Store(redis).append(id, { type: 'erase', atMs, user }))) asked.add(id);
    }
  }
  return [...asked];
}
