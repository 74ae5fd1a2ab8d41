import type { Redis } from 'ioredis';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { ClickEvent, Event } from '../../../schemas/event.js';
import type { Form } from '../../../schemas/message.js';
import { recordSchema, type Posted } from '../../../schemas/stored.js';
import { conversationOf } from '../../adapters/slack/keys.js';
import { STATUS_LIFE_MS, StatusIndicator } from '../../adapters/slack/status.js';
import { doChores } from './chores.js';
import { deliver } from './deliver.js';
import { LeasedConversation, type Rest, type Work } from './leased.js';
import { list, type Listing } from './indexes.js';
import { CHORES, keys } from '../../adapters/redis/keys.js';
import { withLease, type Lease } from './lease.js';
import { loadState } from './load-state.js';
import { withNames } from './names.js';
import type { Runtime } from './runtime.js';
import { Screen } from './screen.js';
import { withoutSecrets } from './secrets.js';
import { step } from './step.js';
import { stateFieldsIn } from './state-fields.js';
import { eventText, Store, type Opening } from './store.js';
import { traceOf } from './trace.js';

export { conversationIdFor } from './ids.js';
export type { Listing, Opening };

const LEASE_MS = 5000;
/** Recovery starts no more turns while this many are running. */
const MAX_RECOVERING = 200;
const MAX_FOUND_THREADS = 5000;
const STATUS_RENEWAL_MS = STATUS_LIFE_MS - 20_000;
/** Ends the name of the timer that renews a conversation's status. */
const STATUS = ':status';

export interface Thread {
  team: string;
  channel: string;
  thread: string;
}

export interface ConversationsOptions extends Pick<
  Runtime,
  | 'slack'
  | 'flows'
  | 'stepIsolated'
  | 'jobs'
  | 'logger'
  | 'metrics'
  | 'workspace'
  | 'model'
  | 'screening'
  | 'namer'
> {
  redis: Redis;
  now?: () => number;
  leaseMs?: number;
  statusRenewalMs?: number;
}

/**
 * Runs flows durably. Store an event with `open`, `append` or `appendToThread`, acknowledge it, then `advance`.
 * The three drop duplicates, and throw at once when Redis is down.
 */
export class Conversations {
  readonly #runtime: Runtime;
  readonly #store: Store;
  readonly #running = new Set<Promise<void>>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #found = new LRUCache<string, true>({ max: MAX_FOUND_THREADS });
  #closed = false;

  constructor({
    redis,
    now = Date.now,
    leaseMs = LEASE_MS,
    statusRenewalMs = STATUS_RENEWAL_MS,
    ...edges
  }: ConversationsOptions) {
    this.#store = new Store(redis);
    this.#runtime = {
      ...edges,
      store: this.#store,
      status: new StatusIndicator(edges.slack),
      now,
      leaseMs,
      wake: (id) => void this.advance(id),
      keepStatus: (id) => this.#resumeIn(id + STATUS, statusRenewalMs),
    };
  }

  /** The id to advance: that of the thread's conversation, if it has one already. Nothing for a duplicate. */
  open(opening: Opening): Promise<string | undefined> {
    return this.#store.open({ ...opening, event: withoutSecrets(opening.event) });
  }

  async find({ team, channel, thread }: Thread): Promise<string | undefined> {
    const key = keys.thread(team, channel, thread);
    const id = (await this.#store.redis.get(key)) ?? undefined;
    this.#found.set(key, id === undefined ? undefined : true);
    return id;
  }

  /** Whether `find` last found a conversation here. Only a hint, as it may have been deleted since. */
  wasFound({ team, channel, thread }: Thread): boolean {
    return this.#found.get(keys.thread(team, channel, thread)) ?? false;
  }

  /** False for a duplicate or an unknown conversation. */
  append(id: string, event: Event, dedupeKey?: string): Promise<boolean> {
    return this.#store.append(id, withoutSecrets(event), dedupeKey);
  }

  /**
   * The id to advance. Nothing for a duplicate, for a thread that isn't ours, or for a reply under a root that
   * is still being recorded, which is kept for it. `parentUser` is the author of the thread's root.
   */
  async appendToThread(
    { team, channel, thread, parentUser }: Thread & { parentUser?: string },
    event: Event,
    dedupeKey = '',
  ): Promise<string | undefined> {
    const mayBeOurs = parentUser === undefined || parentUser === this.#runtime.workspace.botUserId;
    const args = [eventText(withoutSecrets(event)), dedupeKey, `${team}:${channel}`, thread, mayBeOurs];
    return this.#store.enqueue('appendToThread', '', ...args);
  }

  /** `listener` hears of each event that is stored to wait for its conversation's catch-up. */
  onHeld(listener: () => void): void {
    this.#store.onHeld = listener;
  }

  /** Works off the conversation's outbox and inbox, unless another turn is doing so. Never throws. */
  advance(id: string): Promise<void> {
    return this.#track(id, async () => {
      const { waitMs, hasChores } = await withLease(this.#runtime, id, '', (lease) => this.#turn(lease));
      this.#resumeIn(id, waitMs);
      if (hasChores) await this.#chores(id);
    });
  }

  /** Starts, without waiting for them, the conversations that are due and that nobody is advancing. */
  async recover(): Promise<void> {
    const room = MAX_RECOVERING - this.#running.size;
    if (room <= 0) return;
    for (const member of z.array(z.string()).parse(await this.#store.run('due', '', room)))
      void this.#resume(member);
  }

  async formFor(id: string, click: ClickEvent): Promise<Form | undefined> {
    const hash = await this.#store.redis.hgetall(keys.record(id));
    const { data: record } = recordSchema.safeParse(hash);
    const loaded = record && loadState(this.#runtime.flows, { record, state: stateFieldsIn(hash) });
    return loaded && 'flow' in loaded ? loaded.flow.form(loaded.state, click) : undefined;
  }

  /** Drops this process's copy of a conversation. It would never be used once Redis differs, but holds people's words. */
  forget(id: string): void {
    this.#store.recent.delete(id);
  }

  async channelOf(id: string): Promise<string | undefined> {
    return (await this.#store.redis.hget(keys.record(id), 'channel')) ?? undefined;
  }

  /** The key of a direct message that a conversation elsewhere has sent, by its `ts` or that of a reply to it. */
  async directKey(channel: string, ts: string): Promise<string | undefined> {
    return (await this.#store.redis.get(keys.direct(channel, ts))) ?? undefined;
  }

  /** Remembers which direct message a reply was for, so that its edits can follow it. */
  async noteDirect(channel: string, ts: string, key: string): Promise<void> {
    await this.#store.redis.set(keys.direct(channel, ts), key);
  }

  /** A channel's unfinished conversations, the latest to have moved first. */
  async openIn(team: string, channel: string): Promise<Listing[]> {
    return list(this.#runtime, await this.#store.redis.smembers(keys.open(team, channel)));
  }

  /** What waits on a person, and the last to finish of those that they owned or were waited on in. */
  async involving(team: string, user: string): Promise<{ waiting: Listing[]; finished: Listing[] }> {
    const { redis } = this.#store;
    const [waiting, finished] = await Promise.all([
      redis.smembers(keys.waiting(team, user)).then((ids) => list(this.#runtime, ids)),
      redis.zrange(keys.finished(team, user), '0', '-1').then((ids) => list(this.#runtime, ids)),
    ]);
    return { waiting, finished };
  }

  /** Call it for each of the bot's own messages that Slack reports. A second one with a key is deleted. */
  async noticeOwnPost({ channel, ts, key }: Posted & { key: string }): Promise<void> {
    const id = conversationOf(key);
    if (id === undefined) return;
    const known = await this.#store.recorded.get(key);
    if (known?.channel === channel && known.ts === ts) return;
    const standing = await this.#store.record(id, key, { channel, ts });
    if (standing.ts !== ts) void this.#resume(id + CHORES);
  }

  /** Waits for running turns. What is stored later, or is waiting to retry, is left to recovery. */
  async close(): Promise<void> {
    this.#closed = true;
    for (const timer of this.#timers.values()) clearTimeout(timer);
    await Promise.all(this.#running);
  }

  async #turn(lease: Lease): Promise<Rest> {
    const stopTimer = this.#runtime.metrics?.turnSeconds.startTimer();
    const leased = await LeasedConversation.acquire(this.#store, lease);
    if (!(leased instanceof LeasedConversation)) return leased;
    let work: Work = leased.task;
    const runtime = this.#runtime;
    const screen = runtime.screening && new Screen(runtime, runtime.screening, leased);
    while (work.kind !== 'rest') {
      if (work.kind === 'send') work = await deliver(runtime, leased, screen);
      else {
        if (runtime.namer) leased.task.item = await withNames(work.item, runtime.namer);
        work = await step(runtime, leased, screen);
      }
    }
    stopTimer?.();
    return work;
  }

  async #chores(id: string): Promise<void> {
    const waitMs = await withLease(this.#runtime, id, CHORES, (lease) => doChores(this.#runtime, lease));
    this.#resumeIn(id + CHORES, waitMs);
  }

  /** `member` is an entry of the `due` index, or a status to renew. */
  #resume(member: string): Promise<void> {
    const [id = ''] = member.split(':');
    if (id === member) return this.advance(id);
    return this.#track(id, async () => {
      if (member.endsWith(STATUS)) await this.#store.run('showWorkingAgain', id);
      await this.#chores(id);
    });
  }

  /** For what is in `due`, recovery would get there too. The timer is only more punctual. */
  #resumeIn(member: string, waitMs: number): void {
    if (waitMs === 0 || this.#closed) return;
    clearTimeout(this.#timers.get(member));
    const timer = setTimeout(() => {
      this.#timers.delete(member);
      void this.#resume(member);
    }, waitMs);
    this.#timers.set(member, timer.unref());
  }

  async #track(id: string, work: () => Promise<void>): Promise<void> {
    if (this.#closed) return;
    const running = work().catch((error: unknown) => {
      this.#runtime.logger.warn(
        { conversation: id, ...traceOf(error) },
        'Turn interrupted, and left to recovery',
      );
    });
    this.#running.add(running);
    await running;
    this.#running.delete(running);
  }
}
