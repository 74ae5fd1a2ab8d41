import { Worker, type Job } from 'bullmq';
import type { Redis } from 'ioredis';
import { traceOf } from '../src/runtime/conversation/trace.js';
import { Lanes } from './lanes.js';
import { QUEUE_NAMES, QUEUE_PREFIX, withQueue, type QueueName } from './queues.js';
import { Recovery } from './recovery.js';
import { repeat } from './repeat.js';
import { runJob, type JobRunner } from './run.js';

/** Lanes limit the jobs that wait on repositories and on Slack, so those queues have slots for very many lanes. */
const CONCURRENCY: Record<QueueName, number> = { repo: 1000, work: 1000, tournament: 8, model: 32 };
/** A run has only a few children in the queue at a time, and most of them are a wait for a model. */
const CHILD_CONCURRENCY = 256;
/** A new or due job wakes a worker at once. This is how often it looks unprompted, at eight commands a look. */
export const IDLE_WAIT_SECONDS = 30;
/** Data from an earlier version holds a job scheduler in each, which nothing runs. */
const RETIRED_QUEUES = ['recovery', 'digest'];

const WORKER_OPTIONS = {
  prefix: QUEUE_PREFIX,
  lockDuration: 10_000,
  drainDelay: IDLE_WAIT_SECONDS,
  // BullMQ's check writes to Redis even when no job runs. `Recovery` makes it when one does, at most this often.
  skipStalledCheck: true,
  stalledInterval: 1500,
  runRetryDelay: 1000,
  // BullMQ would fail a job that stalls too often without running it. `runJob` counts stalls, and tells the flow.
  maxStalledCount: 1000,
};

/** While a timer is set, however far off, BullMQ would look every ten seconds. */
class QuietWorker extends Worker {
  override get maximumBlockTimeout(): number {
    return IDLE_WAIT_SECONDS;
  }
}

/** Takes jobs from `queues` and runs recovery, on connections of its own. Close it before the conversations. */
export async function startWorkers({
  redis,
  queues = QUEUE_NAMES,
  ticks = {},
  children = {},
  ...runner
}: JobRunner & {
  redis: Redis;
  queues?: readonly QueueName[];
  /** What every process runs each second besides recovery, by a name for the log. */
  ticks?: Record<string, () => Promise<void>>;
  /** The processors of jobs that other jobs start, by the name of their queue. */
  children?: Record<string, (job: Job) => Promise<void>>;
}): Promise<{ close(): Promise<void> }> {
  const logFailure = (error: unknown): void =>
    runner.logger.debug(traceOf(error), 'Worker connection failed');
  // Unlike the intake, a worker waits for Redis to come back.
  const connection = redis
    .duplicate({
      maxRetriesPerRequest: null,
      enableOfflineQueue: true,
      commandTimeout: undefined,
      lazyConnect: false,
    })
    .on('error', logFailure);

  const work = (name: string, processor: (job: Job) => Promise<void>, concurrency: number): Worker =>
    new QuietWorker(name, processor, { ...WORKER_OPTIONS, concurrency, connection }).on('error', logFailure);
  const lanes = new Lanes();
  const workers = [
    ...queues.map((name) =>
      work(name, (job) => lanes.run(job, () => runJob(runner, job)), CONCURRENCY[name]),
    ),
    ...Object.entries(children).map(([name, processor]) => work(name, processor, CHILD_CONCURRENCY)),
  ];
  await Promise.all(workers.map((worker) => worker.waitUntilReady()));
  for (const name of RETIRED_QUEUES)
    await withQueue(connection, name, (queue) => queue.obliterate({ force: true })).catch(logFailure);

  const recovery = new Recovery(connection, runner.conversations, workers);
  connection.on('ready', () => recovery.doubt());
  for (const worker of workers) worker.on('error', () => recovery.doubt());
  const loops = Object.entries({ recovery: () => recovery.look(), ...ticks }).map(([name, tick]) =>
    repeat(tick, (error) => runner.logger.debug({ tick: name, ...traceOf(error) }, 'Tick failed')),
  );

  return {
    async close() {
      const lost = new Promise<void>((resolve) => {
        if (connection.status === 'ready') connection.once('close', resolve);
        else resolve();
      });
      const stopped = Promise.all(loops.map((loop) => loop.stop()));
      // Without Redis a running job can't finish. It will stall, and run again.
      await Promise.all(workers.map((worker) => worker.close(connection.status !== 'ready')));
      // Other processes take over the timers that only this one was watching.
      await Promise.race([stopped.then(() => recovery.wakeAll()).catch(logFailure), lost]);
      connection.disconnect();
    },
  };
}
