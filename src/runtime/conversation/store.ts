import type { Redis } from 'ioredis';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Event, StartEvent } from '../../../schemas/event.js';
import { FORMAT_VERSION, postedSchema, type Posted } from '../../../schemas/stored.js';
import { keys } from '../../adapters/redis/keys.js';
import { HELD } from '../catch-up/intake-script.js';
import { recentConversations } from './recent.js';
import { SCRIPTS } from './scripts.js';

export interface Opening {
  id: string;
  place: { team: string; channel: string; shared: boolean; thread?: string };
  event: StartEvent;
  dedupeKey: string;
  responseUrl?: string;
  /** What the person typed, handed back if the root can't be posted. */
  typed?: string;
}

export type Argument = string | number | boolean;
export type Script = keyof typeof SCRIPTS;
type Commands = Record<`discover_${Script}`, (...args: (string | number)[]) => Promise<unknown>>;

class RedisDown extends Error {
  override readonly name = 'RedisDown';
}

const MAX_REMEMBERED_POSTS = 2000;

const idSchema = z
  .string()
  .nullable()
  .transform((id) => id ?? undefined);

/** The scripts know an event by how its JSON starts, and one that a schema has parsed has its `type` further on. */
export const eventText = (event: Event): string => JSON.stringify(Object.assign({ type: event.type }, event));

/** What can be done to a conversation without holding its lease. Each method is one round trip. */
export class Store {
  /** By key, what stands now that this process has recorded its post. Nothing if Redis didn't take it. */
  readonly recorded = new LRUCache<string, Promise<Posted | undefined>>({ max: MAX_REMEMBERED_POSTS });
  readonly recent = recentConversations();
  /** Called when an event has been stored that must wait for the catch-up. */
  onHeld: (() => void) | undefined;
  readonly #redis: Redis & Commands;

  constructor(redis: Redis) {
    for (const [name, lua] of Object.entries(SCRIPTS))
      redis.defineCommand(`discover_${name}`, { lua, numberOfKeys: 0 });
    // `defineCommand` adds methods that its types can't know of.
    this.#redis = redis as Redis & Commands;
  }

  /** A command must fail rather than wait for a reconnection: Slack wants its answer in three seconds. */
  get redis(): Redis & Commands {
    if (this.#redis.status !== 'ready') throw new RedisDown('Redis is not connected');
    // What one pass of the event loop asks leaves in one write, which Redis syncs to disk once.
    const { stream } = this.#redis;
    if (!stream.writableCorked) {
      stream.cork();
      setImmediate(() => stream.uncork());
    }
    return this.#redis;
  }

  async run(script: Script, id: string, ...args: Argument[]): Promise<unknown> {
    return this.redis[`discover_${script}`](
      id,
      ...args.map((arg) => (typeof arg === 'boolean' ? Number(arg) : arg)),
    );
  }

  async open({ id, place, event, dedupeKey, responseUrl, typed }: Opening): Promise<string | undefined> {
    const { team, channel, thread, shared } = place;
    const rooting = thread === undefined ? { responseUrl, typed } : { thread };
    const fields = Object.entries({ version: FORMAT_VERSION, team, channel, shared, ...rooting }).flatMap(
      ([field, value]) => (value === undefined ? [] : [field, value]),
    );
    const threadKey = thread === undefined ? '' : keys.thread(team, channel, thread);
    return this.enqueue('open', id, eventText(event), dedupeKey, threadKey, ...fields);
  }

  async append(id: string, event: Event, dedupeKey = ''): Promise<boolean> {
    return (await this.enqueue('append', id, eventText(event), dedupeKey)) === id;
  }

  /** Runs a script that stores an event, and gives the conversation that took it. */
  async enqueue(script: Script, id: string, ...args: Argument[]): Promise<string | undefined> {
    const taker = idSchema.parse(await this.run(script, id, ...args));
    if (!taker?.endsWith(HELD)) return taker;
    this.onHeld?.();
    return taker.slice(0, -HELD.length);
  }

  /** Returns the message that stands under this key, which is another if this one came second. */
  async record(id: string, key: string, { channel, ts }: Posted): Promise<Posted> {
    return postedSchema.parse(await this.run('record', id, key, channel, ts));
  }
}
