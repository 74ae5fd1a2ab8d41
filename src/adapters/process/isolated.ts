import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import pLimit from 'p-limit';
import { Piscina } from 'piscina';
import { Refusal } from '../../refusal.js';

const TASK_SECONDS = 20;
const HEAP_MEGABYTES = 384;
const IDLE_MS = 10_000;
/** A task that has run this long makes room for those that wait. */
const QUICK_MS = 1000;
const quickLane = pLimit(2);
const slowLane = pLimit(2);

export interface Task {
  moduleUrl: string;
  name: string;
  args: unknown[];
}
/** `started` hears when the task's code is loaded, so that loading doesn't count against its time. */
export type Request = Task & { started: MessagePort };
export type Answer = { value: unknown } | { refusal: string };

type AnyFunction = (...args: never[]) => unknown;
type Result<Work extends AnyFunction> = Awaited<ReturnType<Work>>;

/** Filled as modules load, on the main thread and in each worker alike. */
export const isolatedFunctions = new Map<string, AnyFunction>();

const FROM_SOURCE = import.meta.url.endsWith('.ts');

let pool: Piscina<Request, Answer> | undefined;

const openPool = (): Piscina<Request, Answer> =>
  new Piscina({
    filename: new URL(`isolated-worker.${FROM_SOURCE ? 'ts' : 'js'}`, import.meta.url).href,
    execArgv: FROM_SOURCE ? ['--import', new URL('load-typescript.mjs', import.meta.url).href] : [],
    minThreads: 0,
    maxThreads: quickLane.concurrency + slowLane.concurrency,
    idleTimeout: IDLE_MS,
    // The main thread's stack, so that endless nesting overflows it as soon.
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MEGABYTES, stackSizeMb: 1 },
    // Where cores are short, the event loop comes first. Only Linux gives a thread a priority of its own.
    niceIncrement: process.platform === 'linux' ? 10 : 0,
    atomics: 'disabled',
    recordTiming: false,
  });

type Outcome = Answer | { limit: string };

interface Attempt {
  outcome: Promise<Outcome>;
  /** Whether it is still running after `QUICK_MS`. */
  isSlow: Promise<boolean>;
  stop(): void;
}

function start(task: Task, seconds: number): Attempt {
  const { port1, port2 } = new MessageChannel();
  const [stopper, ended] = [new AbortController(), new AbortController()];
  const { signal } = ended;
  const started = once(port1, 'message', { signal });
  const runsFor = (ms: number): Promise<boolean> =>
    started.then(() => sleep(ms, true, { signal })).catch(() => false);
  void runsFor(seconds * 1000).then((isLate) => isLate && stopper.abort());

  const outcome = (pool ??= openPool())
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
async function run(task: Task, seconds: number): Promise<Outcome> {
  const { outcome } = await quickLane(async () => {
    const attempt = start(task, seconds);
    if (!(await attempt.isSlow)) return attempt;
    if (slowLane.activeCount + slowLane.pendingCount < slowLane.concurrency)
      return { outcome: slowLane(() => attempt.outcome) };
    attempt.stop();
    return { outcome: slowLane(() => start(task, seconds).outcome) };
  });
  return outcome;
}

interface Options<Args extends unknown[]> {
  /** Opens the refusal, as in "Reading brief.md". */
  doing: (...args: Args) => string;
  /** Ends the refusal. */
  advice: string;
  seconds?: number;
  /** Whether the input is so small that even its worst case takes less time than starting a thread. */
  isSmall?: (...args: Args) => boolean;
}

/**
 * Gives a function that runs `work` in a worker thread, and throws a `Refusal` past the limit of time or memory.
 * Call it at the top level of a module, with `import.meta.url`: the worker loads that module to find `work`.
 * Arguments and result are copied, so they are plain data, and not deeply nested. `work` may be stopped anywhere, so it changes nothing.
 */
export function isolated<Work extends AnyFunction>(
  moduleUrl: string,
  work: Work,
  { doing, advice, isSmall, seconds = TASK_SECONDS }: Options<Parameters<Work>>,
): (...args: Parameters<Work>) => Promise<Result<Work>> {
  const { name } = work;
  isolatedFunctions.set(`${moduleUrl}#${name}`, work);
  return async (...args): Promise<Result<Work>> => {
    if (isSmall?.(...args)) return work(...args) as Result<Work>;
    const outcome = await run({ moduleUrl, name, args }, seconds);
    if ('limit' in outcome) throw new Refusal(`${doing(...args)} ${outcome.limit}, so I stopped. ${advice}`);
    if ('refusal' in outcome) throw new Refusal(outcome.refusal);
    return outcome.value as Result<Work>;
  };
}
