import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { isTokenRefused, SlackFailure } from '../../src/adapters/slack/errors.js';
import type { Gaps } from '../../src/runtime/catch-up/gaps.js';
import { Heard } from '../../src/runtime/catch-up/heard.js';
import { traceOf } from '../../src/runtime/conversation/trace.js';
import { advance, type Services } from '../services.js';
import { Reading, type Wish } from './reading.js';

const LEASE_MS = 3000;
const LOOK_AGAIN_MS = 1000;
const AT_ONCE = 4;
/** Added to `Retry-After`, so that a delivery that has to look for its post gets the next call. */
const DEFERENCE_MS = 500;
const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 60_000;
/** After this many failures, people's replies go on without waiting for what was missed. That is read later. */
const PATIENT_TRIES = 6;

interface Progress {
  steps: AsyncGenerator<Wish, void, void> | undefined;
  call: (() => Promise<void>) | undefined;
  failures: number;
  notBeforeMs: number;
}

/** Works off the conversations that are behind, one call at a time, so that one where someone waits can go first. */
export class Reader {
  readonly #token = randomUUID();
  readonly #progress = new Map<string, Progress>();
  readonly #busy = new Map<string, Promise<void>>();
  readonly #startedAtMs: number;
  #gap = '';
  #atOnce = AT_ONCE;
  #wake = new AbortController();

  constructor(
    private readonly services: Services,
    private readonly redis: Redis,
    private readonly gaps: Gaps,
  ) {
    this.#startedAtMs = services.now();
  }

  /** Ends when all is read, or another process is reading. */
  async run(stopping: AbortSignal): Promise<void> {
    try {
      while (!stopping.aborted) {
        this.#wake = new AbortController();
        const next = await this.gaps.next(this.#token, LEASE_MS);
        if (!next) break;
        if (next.gap !== this.#gap) this.#progress.clear();
        this.#gap = next.gap;
        const waitMs = next.waitMs > 0 ? next.waitMs : this.#begin(next.behind);
        const signal = this.#wake.signal;
        await sleep(Math.min(waitMs, LOOK_AGAIN_MS), undefined, { signal }).catch(() => undefined);
      }
    } finally {
      await Promise.all(this.#busy.values());
      this.#progress.clear();
      this.#atOnce = AT_ONCE;
      await this.gaps.letGo(this.#token);
    }
  }

  wake(): void {
    this.#wake.abort();
  }

  /** Starts as many steps as there is room for. Gives the time until one that is waiting may start. */
  #begin(behind: string[]): number {
    let waitMs = LOOK_AGAIN_MS;
    for (const id of behind) {
      if (this.#busy.size >= this.#atOnce) break;
      if (this.#busy.has(id)) continue;
      const progress = this.#progress.get(id) ?? {
        steps: undefined,
        call: undefined,
        failures: 0,
        notBeforeMs: 0,
      };
      this.#progress.set(id, progress);
      const earlyMs = progress.notBeforeMs - Date.now();
      if (earlyMs > 0) waitMs = Math.min(waitMs, earlyMs);
      else {
        const heard = new Heard(this.redis, id);
        const gap = this.#gap;
        const step = this.#step(heard, gap, progress)
          .catch((error: unknown) => this.#failed(heard, gap, progress, error))
          .catch(() => undefined)
          .finally(() => {
            this.#busy.delete(id);
            this.wake();
          });
        this.#busy.set(id, step);
      }
    }
    return waitMs;
  }

  /** Makes one call, and goes on until the reading needs another. */
  async #step(heard: Heard, gap: string, progress: Progress): Promise<void> {
    await progress.call?.();
    progress.call = undefined;
    const steps = progress.steps ?? Reading.of(this.services, heard, { gap, startedAtMs: this.#startedAtMs });
    // One that throws is over, and starts again.
    progress.steps = undefined;
    const { done, value: wish } = await steps.next();
    if (done) return;
    progress.steps = steps;
    if (typeof wish === 'function') progress.call = wish;
    else progress.notBeforeMs = Date.now() + wish.pauseMs;
  }

  async #failed(heard: Heard, gap: string, progress: Progress, error: unknown): Promise<void> {
    if (error instanceof SlackFailure && error.kind === 'rate_limited') {
      this.#atOnce = 1;
      return this.gaps.backOff(error.retryAfterMs + DEFERENCE_MS);
    }
    progress.notBeforeMs = Date.now() + Math.min(FIRST_BACKOFF_MS * 2 ** progress.failures++, MAX_BACKOFF_MS);
    this.services.logger.warn({ conversation: heard.id, ...traceOf(error) }, 'could not catch up yet');
    // No other conversation would fare better.
    if (isTokenRefused(error)) return this.gaps.backOff(progress.notBeforeMs - Date.now());
    if (progress.failures < PATIENT_TRIES) return;
    await heard.release({ gap, rest: 'later' });
    advance(this.services, heard.id);
  }
}
