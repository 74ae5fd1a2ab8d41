import type { Redis } from 'ioredis';
import { storedInputSchema, type WaitingInput } from '../../../schemas/command.js';

const MINUTE_MS = 60_000;
const SEEN_MS = 48 * 60 * MINUTE_MS;
const KEPT_PER_PERSON = 50;

/** Whether a key, named without its prefix, is the list of what `keep` holds for one person. */
export const isKeptInputs = (name: string): boolean => name.startsWith('command:held:');

/** Counts a start once, however often it is delivered, unless the last minute is full. */
const COUNT_START = `
local id, now, window, limit = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window)
if redis.call('ZSCORE', KEYS[1], id) then return 1 end
if redis.call('ZCARD', KEYS[1]) >= limit then return 0 end
redis.call('ZADD', KEYS[1], now, id)
return 1`;

/** What commands remember between requests. It is in Redis, because the next one may reach another process. */
export class Ledger {
  constructor(
    private readonly redis: Redis,
    private readonly team: string,
    private readonly now: () => number,
  ) {}

  /** True the first time that it is asked about a request. */
  async firstSight(request: string): Promise<boolean> {
    return (await this.redis.set(this.#key('seen', request), '', 'PX', SEEN_MS, 'NX')) !== null;
  }

  async wasSeen(request: string): Promise<boolean> {
    return (await this.redis.exists(this.#key('seen', request))) === 1;
  }

  async mayStart(user: string, request: string, perMinute: number): Promise<boolean> {
    const key = this.#key('starts', user);
    return (await this.redis.eval(COUNT_START, 1, key, request, this.now(), MINUTE_MS, perMinute)) === 1;
  }

  /** Keeps a command or a reply while a button asks what was meant. Only each person's newest stay. */
  async keep(user: string, id: string, input: WaitingInput): Promise<void> {
    const key = this.#key('held', user);
    await this.redis.lpush(key, JSON.stringify({ version: 1, id, held: input }));
    await this.redis.ltrim(key, 0, KEPT_PER_PERSON - 1);
  }

  async kept(user: string, id: string): Promise<WaitingInput | undefined> {
    const entries = await this.redis.lrange(this.#key('held', user), 0, -1);
    return entries.map((entry) => storedInputSchema.parse(JSON.parse(entry))).find((entry) => entry.id === id)
      ?.held;
  }

  #key(kind: string, id: string): string {
    return `discover:command:${kind}:${this.team}:${id}`;
  }
}
