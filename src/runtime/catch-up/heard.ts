import type { Redis } from 'ioredis';
import { z } from 'zod';
import type { Effect } from '../../../schemas/effect.js';
import {
  json,
  postedSchema,
  recordSchema,
  type ConversationRecord,
  type Posted,
} from '../../../schemas/stored.js';
import { keys, POSTED_FIELD, PREFIX } from '../../adapters/redis/keys.js';
import { DEDUPE_SECONDS } from '../conversation/scripts/base.js';
import { CAUGHT_UP, DELETED, OPENED_BY } from './intake-script.js';
import { inOrder } from './order.js';

export const GAP_KEYS = {
  gap: `${PREFIX}catchup:gap`,
  /** The conversations to read after a gap, by when a person last did something in them. */
  active: `${PREFIX}catchup:active`,
  behind: `${PREFIX}catchup:behind`,
};

/** In `heard`: what a reading has found and not yet announced. */
const FOUND = 'found';
/** In `heard`: when a conversation of an earlier version began to note its messages. */
const NOTED_FROM = 'notedFrom';

const foundSchema = z.object({
  /** The `ts` of the last message that had been missed. */
  missedTo: z.string(),
  isInThread: z.boolean(),
  /** The people in whose direct messages something had been missed. */
  from: z.array(z.string()),
});
export type Found = z.infer<typeof foundSchema>;

/** A thread that has been over for longer is read only when someone next writes in it. */
const WATCHED_AFTER_END_MS = 14 * 24 * 60 * 60_000;

export const watchedSchema = recordSchema.pick({ summary: true });

export function isOpen({ summary }: z.infer<typeof watchedSchema>): boolean {
  return summary?.status !== 'done' && summary?.status !== 'cancelled';
}

export function isWatched(record: z.infer<typeof watchedSchema>, nowMs: number, activeAtMs = 0): boolean {
  const { asks, sinceMs = 0 } = record.summary ?? {};
  return isOpen(record) || asks !== undefined || nowMs - Math.max(sinceMs, activeAtMs) < WATCHED_AFTER_END_MS;
}

/** From ARGV[7] on are the first events of `held`, in their new order. */
const RELEASE = `
local GAP, BEHIND, ACTIVE, DUE, C = unpack(KEYS)
local id, gap, first, rest, notices, isUnwatched = unpack(ARGV, 1, 6)
local call, HELD = redis.call, C .. ':held'
if call('EXISTS', C) == 0 then
  call('DEL', HELD, C .. ':heard')
  call('ZREM', BEHIND, id)
  return call('ZREM', ACTIVE, id) + 1
end
if (call('GET', GAP) or '') ~= gap or (first ~= '' and call('LINDEX', HELD, 0) ~= first) then return 0 end
for _, notice in ipairs(cjson.decode(notices)) do call('RPUSH', C .. ':outbox', notice) end
for i = 7, #ARGV do call('RPUSH', C .. ':inbox', ARGV[i]) end
for _, event in ipairs(call('LRANGE', HELD, #ARGV - 6, -1)) do call('RPUSH', C .. ':inbox', event) end
call('DEL', HELD)
call('HSET', C .. ':heard', '${CAUGHT_UP}', gap)
call('HDEL', C .. ':heard', '${FOUND}')
if rest == 'later' then call('ZADD', BEHIND, 0, id) else call('ZREM', BEHIND, id) end
-- This also wakes one that is stalled.
if call('EXISTS', C .. ':inbox', C .. ':outbox') > 0 then
  call('ZADD', DUE, 'NX', call('TIME')[1] * 1000, id)
  call('ZADD', ACTIVE, 'NX', 0, id)
elseif isUnwatched == '1' then
  call('ZREM', ACTIVE, id)
end
return 1`;

/** A conversation that was deleted meanwhile gets no new key. */
const NOTE = `if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('HSET', KEYS[1] .. ':heard', unpack(ARGV)) end`;

export interface Release {
  gap: string;
  /** `later`: there is more to read, for which nobody need wait. */
  rest: 'none' | 'later';
  notices?: Effect[];
  missedTo?: string;
  /** It need not be read after the next gap. */
  isUnwatched?: boolean;
}

export interface Known {
  record: ConversationRecord;
  posted: Map<string, Posted>;
  /** By `<channel>:<ts>`, the time of each message's last edit, `0` or `DELETED`. */
  versions: Map<string, string>;
  /** Missing for a conversation from before its messages were noted. */
  openedBy: string | undefined;
  notedFrom: string | undefined;
  found: Found;
  activeAtMs: number;
}

/** What one conversation has heard from people, and what it is holding back. */
export class Heard {
  readonly #key: string;

  constructor(
    private readonly redis: Redis,
    readonly id: string,
  ) {
    this.#key = keys.record(id);
  }

  /** Nothing if it is gone, or its record can't be read. */
  async load(): Promise<Known | undefined> {
    const [hash, heard, activeAtMs] = await Promise.all([
      this.redis.hgetall(this.#key),
      this.redis.hgetall(`${this.#key}:heard`),
      this.redis.zscore(GAP_KEYS.active, this.id),
    ]);
    const { data: record } = recordSchema.safeParse(hash);
    if (!record) return undefined;
    const posted = Object.entries(hash)
      .filter(([field]) => field.startsWith(POSTED_FIELD))
      .map(([field, value]) => [field.slice(POSTED_FIELD.length), postedSchema.parse(value)] as const);
    return {
      record,
      posted: new Map(posted),
      versions: new Map(Object.entries(heard)),
      openedBy: heard[OPENED_BY],
      notedFrom: heard[NOTED_FROM],
      found: json(foundSchema).safeParse(heard[FOUND]).data ?? { missedTo: '0', isInThread: false, from: [] },
      activeAtMs: Number(activeAtMs),
    };
  }

  held(): Promise<string[]> {
    return this.redis.lrange(`${this.#key}:held`, 0, -1);
  }

  /** Whether any conversation has taken this direct message, however long ago. */
  async anywhere(team: string, channel: string, ts: string): Promise<boolean> {
    return (await this.redis.sismember(`${PREFIX}heard:${team}:${channel}`, ts)) === 1;
  }

  async wasStored(dedupeKey: string): Promise<boolean> {
    return (await this.redis.exists(`${PREFIX}seen:${dedupeKey}`)) === 1;
  }

  /** Takes a message as heard in this version. The event with `editKey` is a duplicate from now on. */
  async note(channel: string, ts: string, version: string, editKey?: string): Promise<void> {
    await Promise.all([
      this.redis.eval(NOTE, 1, this.#key, `${channel}:${ts}`, version),
      editKey && this.redis.set(`${PREFIX}seen:${editKey}`, 1, 'EX', DEDUPE_SECONDS),
    ]);
  }

  /** Whether a person's reply stands in its thread, as far as it has heard. */
  async hasReply({ channel, thread }: ConversationRecord): Promise<boolean> {
    return Object.entries(await this.redis.hgetall(`${this.#key}:heard`)).some(
      ([field, version]) =>
        field.startsWith(`${channel}:`) && field !== `${channel}:${thread}` && version !== DELETED,
    );
  }

  async noteFound(found: Found): Promise<void> {
    await this.redis.eval(NOTE, 1, this.#key, FOUND, JSON.stringify(found));
  }

  /** Says that a message after `ts` that isn't noted was missed. */
  async noteFrom(ts: string): Promise<void> {
    await this.redis.eval(NOTE, 1, this.#key, OPENED_BY, '', NOTED_FROM, ts);
  }

  /** Moves what was held to the inbox, in the order in which it was written. False if there has been another gap. */
  async release({ gap, rest, notices = [], missedTo, isUnwatched = false }: Release): Promise<boolean> {
    const held = await this.held();
    const { gap: GAP, behind, active } = GAP_KEYS;
    const effects = JSON.stringify(notices.map((notice) => JSON.stringify(notice)));
    const args = [
      this.id,
      gap,
      held[0] ?? '',
      rest,
      effects,
      Number(isUnwatched),
      ...inOrder(held, missedTo),
    ];
    return (await this.redis.eval(RELEASE, 5, GAP, behind, active, keys.due, this.#key, ...args)) !== 0;
  }
}
