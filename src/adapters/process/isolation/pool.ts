/** The helper process: runs each task in a worker thread, under its limits of time and memory. */
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import pLimit from 'p-limit';
import { Piscina } from 'piscina';
import { type Answer, entryOf, type Outcome, type Reply, type Request, type Task } from './task.js';

const HEAP_MEGABYTES = 384;
const IDLE_MS = 10_000;
/** A task that has run this long makes room for those that wait. */
const QUICK_MS = 1000;
const quickLane = pLimit(2);
const slowLane = pLimit(2);

const { url, execArgv } = entryOf('thread');
const pool = new Piscina<Task & { started: MessagePort }, Answer>({
  filename: url.href,
  execArgv,
  minThreads: 0,
  maxThreads: quickLane.concurrency + slowLane.concurrency,
  idleTimeout: IDLE_MS,
  // A main thread's stack, so that endless nesting overflows it as soon.
  resourceLimits: { maxOldGenerationSizeMb: HEAP_MEGABYTES, stackSizeMb: 1 },
  atomics: 'disabled',
  recordTiming: false,
});

interface Attempt {
  outcome: Promise<Outcome>;
  /** Whether it is still running after `QUICK_MS`. */
  isSlow: Promise<boolean>;
  stop(): void;
}

function start(task: Task): Attempt {
  const { seconds } = task;
  const { port1, port2 } = new MessageChannel();
  const [stopper, ended] = [new AbortController(), new AbortController()];
  const { signal } = ended;
  const started = once(port1, 'message', { signal });
  const runsFor = (ms: number): Promise<boolean> =>
    started.then(() => sleep(ms, true, { signal })).catch(() => false);
  void runsFor(seconds * 1000).then((isLate) => isLate && stopper.abort());

  const outcome = pool
    .run({ ...task, started: port2 }, { transferList: [port2], signal: stopper.signal })
    .catch((error: NodeJS.ErrnoException) => {
      if (stopper.signal.aborted) return { limit: `takes more than ${seconds} seconds` };
      if (error.code === 'ERR_WORKER_OUT_OF_MEMORY')
        return { limit: `needs more than ${HEAP_MEGABYTES} MB of memory` };
      throw error;
    })
    .finally(() => {
      ended.abort();
      port1.close();
    });
  // Its failure is read only once the attempt has a lane.
  outcome.catch(() => {});
  return { outcome, isSlow: runsFor(QUICK_MS), stop: () => stopper.abort() };
}

/** Every task starts in the quick lane. A slow one moves over, and starts again later if the slow lane is full. */
async function run(task: Task): Promise<Outcome> {
  const { outcome } = await quickLane(async () => {
    const attempt = start(task);
    if (!(await attempt.isSlow)) return attempt;
    if (slowLane.activeCount + slowLane.pendingCount < slowLane.concurrency)
      return { outcome: slowLane(() => attempt.outcome) };
    attempt.stop();
    return { outcome: slowLane(() => start(task).outcome) };
  });
  return outcome;
}

const send = (reply: Reply): unknown => process.send?.(reply);

process.on('message', ({ id, task }: Request) => {
  run(task).then(
    (outcome) => send({ id, outcome }),
    (error: unknown) => send({ id, error }),
  );
});
// It ends with the service, and not at a signal to the whole group, after which the service still finishes its work.
process.on('disconnect', () => process.exit());
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);
