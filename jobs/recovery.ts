import type { Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { keys } from '../src/adapters/redis/keys.js';
import type { Conversations } from '../src/runtime/conversation/conversations.js';
import { TICK_MS } from './repeat.js';

const IDLE_TICK_MS = 2 * TICK_MS;

const listsOf = (worker: Worker): string[] => [worker.toKey('active'), worker.toKey('wait')];

/**
 * Picks up the turns and jobs that a dead process left. Any number of processes may do so at once, as leases and
 * locks decide who runs what. With nothing under way anywhere, a look is one command and writes nothing.
 */
export class Recovery {
  #mayHaveMissedJobs = false;

  constructor(
    private readonly redis: Redis,
    private readonly conversations: Pick<Conversations, 'recover'>,
    private readonly workers: Worker[],
  ) {}

  /** A failed command may have swallowed a wake-up, so the next look wakes every queue. */
  doubt(): void {
    this.#mayHaveMissedJobs = true;
  }

  /** Gives the wait before the next look. */
  async look(): Promise<number> {
    const { redis, conversations, workers } = this;
    if (this.#mayHaveMissedJobs) await this.wakeAll();
    if ((await redis.exists(keys.due, ...workers.flatMap(listsOf))) === 0) return IDLE_TICK_MS;
    await Promise.all([conversations.recover(), ...workers.map((worker) => this.#rescueJobs(worker))]);
    return TICK_MS;
  }

  /** Has a worker of each queue look at what waits in it, and at when its next delayed job is due. */
  async wakeAll(): Promise<void> {
    await Promise.all(this.workers.map((worker) => this.#wake(worker)));
    this.#mayHaveMissedJobs = false;
  }

  async #rescueJobs(worker: Worker): Promise<void> {
    if ((await this.redis.exists(listsOf(worker))) === 0) return;
    await Promise.all([worker.getBackend().moveStalledJobsToWait(), this.#wake(worker)]);
  }

  /** BullMQ wakes one worker for each marker, and a process that dies after taking it wakes no other. */
  #wake(worker: Worker): Promise<unknown> {
    return this.redis.zadd(worker.toKey('marker'), 0, '0');
  }
}
