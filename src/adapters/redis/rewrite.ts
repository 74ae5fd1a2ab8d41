/** Redis's append-only file keeps every value that was ever written, until the file is rewritten. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { announce, ERASED } from './broadcast.js';
import { keys } from './keys.js';

/** The one message under `ERASED` that names no conversation. */
export const REWRITE_WANTED = 'rewrite';
/** `settleMs` lets a few deletions in a row share a rewrite. `gapMs` is the least time between two. */
const TIMING = { settleMs: 5000, gapMs: 3 * 60_000 };
const POLL_MS = 250;

/** A request that came while the file was being written needs another rewrite. */
const CLEAR = `if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end`;

/** The request is stored, so a service that isn't running finds it as it starts. */
export async function requestRewrite(redis: Redis): Promise<void> {
  await redis.set(keys.rewriteWanted, crypto.randomUUID());
  await announce(redis, ERASED, REWRITE_WANTED);
}

const isRefusal = (error: unknown): boolean =>
  error instanceof Error && /^(?:NOPERM|ERR unknown command)/.test(error.message);

/** Has the file rewritten when that was requested. It sends Redis nothing between `wake`s. */
export class Rewriter {
  readonly #stopping = new AbortController();
  #running = Promise.resolve();

  constructor(
    private readonly redis: Redis,
    private readonly warn: (message: string, error: unknown) => void,
    private readonly timing = TIMING,
  ) {}

  /** Resolves once no request is left. */
  wake(): Promise<void> {
    return (this.#running = this.#running.then(() => this.#run()));
  }

  /** It doesn't wait, since Redis finishes a rewrite by itself. */
  stop(): void {
    this.#stopping.abort();
  }

  async #run(): Promise<void> {
    const { redis, timing } = this;
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      try {
        if (!(await redis.exists(keys.rewriteWanted))) return;
        await this.#pause(Math.max(timing.settleMs, await redis.pttl(keys.rewriteGap)));
        const request = await redis.get(keys.rewriteWanted);
        if (!request || !(await redis.set(keys.rewriteGap, '', 'PX', timing.gapMs, 'NX'))) continue;
        await this.#rewrite().catch((error: unknown) => {
          if (!isRefusal(error)) throw error;
          this.warn('Redis refuses BGREWRITEAOF, so deleted words stay in its files for now', error);
        });
        await redis.eval(CLEAR, 1, keys.rewriteWanted, request);
      } catch (error) {
        if (signal.aborted) return;
        this.warn("Redis's append-only file wasn't rewritten, and will be tried again", error);
        await this.#pause(timing.gapMs).catch(() => undefined);
      }
    }
  }

  async #rewrite(): Promise<void> {
    await this.redis.bgrewriteaof();
    let facts: string;
    do {
      await this.#pause(POLL_MS);
      facts = await this.redis.info('persistence');
    } while (/aof_rewrite_(?:in_progress|scheduled):1/.test(facts));
    if (facts.includes('aof_last_bgrewrite_status:err')) throw new Error('The rewrite failed');
  }

  #pause(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.#stopping.signal, ref: false });
  }
}
