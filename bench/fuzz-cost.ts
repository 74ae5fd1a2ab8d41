import { runInNewContext } from 'node:vm';
import { FLOWS } from '../src/app/flows.js';
import type { Meter } from '../test/fuzz/turns.js';

const GIVE_UP_MS = 120_000;

export type Subject = (text: string, meter: Meter) => void;

/** The CPU time of a subject's slowest turn. */
export interface Cost {
  /** What the service spends on its event loop. */
  ms: number;
  /** The slowest step that the service would run in a worker thread. */
  heavyMs: number;
  /** The slowest turn, or the error. */
  at: string;
  crashed?: boolean;
}

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

let heavySteps: number[] = [];

/** Runs work here, where it can be timed, and books it to the worker thread if the service would run it there. */
export function booked<Result>(isHeavy: boolean | undefined, work: () => Result): Result {
  const before = cpuMs();
  const result = work();
  if (isHeavy) heavySteps.push(cpuMs() - before);
  return result;
}

for (const flow of FLOWS) {
  const own = { ...flow };
  flow.begin = (event, info) => booked(own.isHeavy?.(undefined, event), () => own.begin(event, info));
  flow.step = (state, event, info) => booked(own.isHeavy?.(state, event), () => own.step(state, event, info));
}

export function costOf(subject: Subject, text: string): Cost {
  const worst: Cost = { ms: 0, heavyMs: 0, at: '' };
  const meter: Meter = (at, turn) => {
    heavySteps = [];
    const before = cpuMs();
    turn();
    const ms = heavySteps.reduce((rest, step) => rest - step, cpuMs() - before);
    if (ms > worst.ms) Object.assign(worst, { ms, at });
    worst.heavyMs = Math.max(worst.heavyMs, ...heavySteps);
  };
  try {
    // Only `vm` can interrupt a regular expression.
    runInNewContext('run()', { run: () => subject(text, meter) }, { timeout: GIVE_UP_MS });
    return worst;
  } catch (error) {
    return { ms: Infinity, heavyMs: 0, at: String(error).slice(0, 200), crashed: true };
  }
}
