import type { Redis } from 'ioredis';
import { channelDigestSchema, type ChannelDigest, type Timing } from '../../../schemas/digest.js';
import { PREFIX } from '../../adapters/redis/keys.js';
import { nextTimeMs, owedTimeMs } from './calendar.js';

const CHANNELS_PER_TICK = 50;
/** How long another process's change to a schedule may go unseen. */
const REREAD_MS = 5000;

/** Writes a channel's record and due time together, if the record is still the one that was read. */
const REPLACE = `
local channel, before, after, dueMs = unpack(ARGV)
if (redis.call('HGET', KEYS[1], channel) or '') ~= before then return 0 end
redis.call('HSET', KEYS[1], channel, after)
if dueMs == '' then redis.call('ZREM', KEYS[2], channel) else redis.call('ZADD', KEYS[2], dueMs, channel) end
return 1`;

export interface Setting {
  schedule: Timing['schedule'];
  zone: string;
  isDefault: boolean;
}

/** The items that a channel's digests leave out for now, by when they return. */
export const snoozedKey = (team: string, channel: string): string =>
  `${PREFIX}digest:snoozed:${team}:${channel}`;

const parse = (stored: string): ChannelDigest => channelDigestSchema.parse(JSON.parse(stored));

/** When each channel gets its digest. One sorted set holds the next times, and is read only now and then. */
export class Schedules {
  readonly #records: string;
  readonly #due: string;
  /** The records as this process last saw them, for when Redis loses its own. */
  readonly #copies = new Map<string, string>();
  #quietUntilMs = 0;

  constructor(
    private readonly redis: Redis,
    team: string,
    private readonly fallback: Timing,
    private readonly now: () => number,
  ) {
    this.#records = `${PREFIX}digest:channels:${team}`;
    this.#due = `${PREFIX}digest:due:${team}`;
  }

  /** Gives a channel the default, unless it has a setting. `zone` is that of the person who uses the bot there. */
  async enrol(channel: string, zone: string): Promise<void> {
    if (await this.redis.hexists(this.#records, channel)) return;
    await this.#replace(channel, '', { version: 1, own: null, zone, settledMs: this.now() });
  }

  /** Enrols the channel, applies `change` if there is one, and gives the setting that then holds. */
  async setting(channel: string, personsZone: string, change?: Timing): Promise<Setting> {
    await this.enrol(channel, personsZone);
    for (;;) {
      const stored = (await this.redis.hget(this.#records, channel)) ?? '';
      const before = this.#settingOf(parse(stored));
      if (!change) return before;
      const zone = change.zone ?? before.zone;
      const record = { version: 1, own: change.schedule, zone, settledMs: this.now() } as const;
      if (await this.#replace(channel, stored, record)) return this.#settingOf(record);
    }
  }

  async due(): Promise<string[]> {
    const nowMs = this.now();
    if (nowMs < this.#quietUntilMs) return [];
    const [, firstMs = Infinity] = await this.redis.zrange(this.#due, '0', '0', 'WITHSCORES');
    this.#quietUntilMs = Math.min(Number(firstMs), nowMs + REREAD_MS);
    if (nowMs < this.#quietUntilMs) return [];
    return this.redis.zrangebyscore(this.#due, '-inf', nowMs, 'LIMIT', 0, CHANNELS_PER_TICK);
  }

  /** Calls `post` if a digest is owed, and only then moves on. After a crash it is called again with that time. */
  async settle(channel: string, post: (scheduledMs: number) => Promise<void>): Promise<void> {
    const stored = (await this.redis.hget(this.#records, channel)) ?? '';
    const record = parse(stored);
    const { schedule, zone } = this.#settingOf(record);
    const owedMs = schedule === 'off' ? undefined : owedTimeMs(schedule, zone, record.settledMs, this.now());
    if (owedMs !== undefined) await post(owedMs);
    await this.#replace(channel, stored, { ...record, settledMs: owedMs ?? record.settledMs });
  }

  async postpone(channel: string, waitMs: number): Promise<void> {
    await this.redis.zadd(this.#due, 'XX', this.now() + waitMs, channel);
  }

  /** Has every channel's next time worked out again, since the configured default may have changed. */
  async replan(): Promise<void> {
    const channels = await this.redis.hkeys(this.#records);
    if (channels.length > 0) await this.redis.zadd(this.#due, ...channels.flatMap((channel) => [0, channel]));
  }

  async copy(): Promise<void> {
    const records = await this.redis.hgetall(this.#records);
    for (const [channel, stored] of Object.entries(records)) this.#copies.set(channel, stored);
  }

  /** Stores the copy of each record that Redis no longer has. No digest is owed for the time before. */
  async putBack(): Promise<void> {
    for (const [channel, stored] of this.#copies)
      await this.#replace(channel, '', { ...parse(stored), settledMs: this.now() });
  }

  #settingOf({ own, zone }: ChannelDigest): Setting {
    if (own) return { schedule: own, zone, isDefault: false };
    return { schedule: this.fallback.schedule, zone: this.fallback.zone ?? zone, isDefault: true };
  }

  async #replace(channel: string, stored: string, record: ChannelDigest): Promise<boolean> {
    const { schedule, zone } = this.#settingOf(record);
    const dueMs = schedule === 'off' ? '' : nextTimeMs(schedule, zone, record.settledMs);
    const after = JSON.stringify(record);
    const written = await this.redis.eval(
      REPLACE,
      2,
      this.#records,
      this.#due,
      channel,
      stored,
      after,
      dueMs,
    );
    if (written === 1) this.#copies.set(channel, after);
    return written === 1;
  }
}
