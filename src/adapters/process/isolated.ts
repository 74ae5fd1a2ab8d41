import { Refusal } from '../../refusal.js';
import { runInHelper } from './isolation/helper.js';

const TASK_SECONDS = 20;

type AnyFunction = (...args: never[]) => unknown;
type Result<Work extends AnyFunction> = Awaited<ReturnType<Work>>;

/** Filled as modules load, in the service and in each worker thread alike. */
export const isolatedFunctions = new Map<string, AnyFunction>();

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
 * Gives a function that runs `work` in a thread of a helper process, and throws a `Refusal` past the limit of time or memory.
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
    const outcome = await runInHelper({ moduleUrl, name, args, seconds });
    if ('limit' in outcome) throw new Refusal(`${doing(...args)} ${outcome.limit}, so I stopped. ${advice}`);
    if ('refusal' in outcome) throw new Refusal(outcome.refusal);
    return outcome.value as Result<Work>;
  };
}
