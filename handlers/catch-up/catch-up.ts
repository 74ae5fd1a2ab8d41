import type { Redis } from 'ioredis';
import { Gaps } from '../../src/runtime/catch-up/gaps.js';
import { traceOf } from '../../src/runtime/conversation/trace.js';
import type { Services } from '../services.js';
import { Reader } from './reader.js';

const TICK_MS = 1000;
/** A process that stood still for this long has let Slack's three seconds pass. */
const FROZEN_MS = TICK_MS + 3000;
/** How often an idle process looks for a catch-up that another has left unfinished. */
const LOOK_EVERY_TICKS = 5;

/**
 * Notices each time in which Slack's events may not have arrived, and has the bot's threads read for what they missed.
 * From the moment that a gap is recorded, what people do in a thread waits until that thread has been read.
 */
export class CatchUp {
  readonly #gaps: Gaps;
  readonly #reader: Reader;
  readonly #stopping = new AbortController();
  #timer: NodeJS.Timeout | undefined;
  /** By the wall clock, as the monotonic one stops while a laptop sleeps. */
  #aliveAtMs = Date.now();
  #isListening = false;
  #isIndexed = false;
  #hasUnrecordedGap = false;
  #hasWork = false;
  #reading: Promise<void> | undefined;

  constructor(
    private readonly services: Services,
    private readonly redis: Redis,
    private readonly launchedAtMs: number,
  ) {
    this.#gaps = new Gaps(redis);
    this.#reader = new Reader(services, redis, this.#gaps);
  }

  /** Call it before Slack's payloads are let in. Processes that start together share one gap. */
  async start(): Promise<void> {
    let ticks = 0;
    this.#aliveAtMs = Date.now();
    this.#timer = setInterval(() => {
      this.check();
      if (this.#hasWork || ++ticks % LOOK_EVERY_TICKS === 0) this.#read();
    }, TICK_MS).unref();
    this.redis.on('ready', () => this.missed('Redis is back'));
    this.services.conversations.onHeld(() => this.#read());
    await this.#gaps.record(Date.now() - this.launchedAtMs).catch(() => (this.#hasUnrecordedGap = true));
  }

  /** Reading waits for this, so that no message falls between what is read and what arrives. */
  listening(): void {
    this.#isListening = true;
    this.#read();
  }

  /** Call it before each payload is handled. It asks nothing of Redis unless there has been a gap. */
  check(): void {
    const stillMs = Date.now() - this.#aliveAtMs;
    this.#aliveAtMs += stillMs;
    if (stillMs > FROZEN_MS) this.missed('the process stood still');
    else if (this.#hasUnrecordedGap) this.#record();
  }

  missed(reason: string): void {
    if (!this.#isOn) return;
    if (!this.#hasUnrecordedGap) this.services.logger.info({ reason }, 'catching up');
    this.#record();
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    this.#stopping.abort();
    this.#reader.wake();
    await this.#reading;
  }

  get #isOn(): boolean {
    return this.#timer !== undefined && !this.#stopping.signal.aborted;
  }

  /** It needn't be awaited: it shares the handlers' connection, so Redis takes it before any later event. */
  #record(): void {
    this.#hasUnrecordedGap = false;
    this.#gaps.record().then(
      () => this.#read(),
      () => (this.#hasUnrecordedGap = true),
    );
  }

  #read(): void {
    if (!this.#isOn || !this.#isListening) return;
    this.#hasWork = true;
    this.#reader.wake();
    this.#reading ??= this.#readAll()
      .catch((error: unknown) => this.services.logger.debug(traceOf(error), 'catching up was interrupted'))
      .finally(() => (this.#reading = undefined));
  }

  async #readAll(): Promise<void> {
    const { signal } = this.#stopping;
    if (!this.#isIndexed) await this.#gaps.index(this.services.now(), signal);
    this.#isIndexed = true;
    this.#hasWork = false;
    if (!(await this.#gaps.hasWork())) return;
    await this.#reader.run(signal);
    // Another process may be reading, and may die.
    this.#hasWork = true;
  }
}
