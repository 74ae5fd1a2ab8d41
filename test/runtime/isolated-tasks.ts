import { threadId } from 'node:worker_threads';
import { isolated } from '../../src/adapters/process/isolated.js';
import { Refusal } from '../../src/refusal.js';

const wording = { doing: () => 'Reading notes.md', advice: 'Send less.' };

export const whereAmI = isolated(
  import.meta.url,
  function where(word: string) {
    return { word, threadId };
  },
  wording,
);

export const fail = isolated(
  import.meta.url,
  function failing(kind: 'refusal' | 'bug') {
    throw kind === 'refusal' ? new Refusal('It is empty.') : new TypeError('a bug');
  },
  wording,
);

export const backtrack = isolated(
  import.meta.url,
  function backtracking(text: string) {
    return /^(?:a+)+$/.test(text);
  },
  { ...wording, seconds: 2 },
);

export const hoard = isolated(
  import.meta.url,
  function hoarding() {
    const kept: number[][] = [];
    for (;;) kept.push(Array<number>(100_000).fill(0.5));
  },
  { ...wording, seconds: 150 },
);

/** Holds its thread until the first number of `gate` is set. */
export const waitAt = isolated(
  import.meta.url,
  function waiting(gate: Int32Array, value: number) {
    Atomics.wait(gate, 0, 0);
    return value;
  },
  { ...wording, seconds: 150 },
);
