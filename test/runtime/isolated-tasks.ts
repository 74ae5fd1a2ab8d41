import { existsSync, writeFileSync } from 'node:fs';
import { getPriority } from 'node:os';
import { isolated } from '../../src/adapters/process/isolated.js';
import { Refusal } from '../../src/refusal.js';

const wording = { doing: () => 'Reading notes.md', advice: 'Send less.' };

export const whereAmI = isolated(
  import.meta.url,
  function where(word: string) {
    return { word, pid: process.pid, niceness: getPriority() };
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

/** Holds its thread until the file `gate` exists. */
export const waitAt = isolated(
  import.meta.url,
  function waiting(gate: string, value: number) {
    while (!existsSync(gate)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    return value;
  },
  { ...wording, seconds: 150 },
);

/** Kills the process that it runs in, unless the file `mark` says that it has done so before. */
export const dieOnce = isolated(
  import.meta.url,
  function dying(mark: string) {
    if (existsSync(mark)) return 'lived';
    writeFileSync(mark, '');
    return process.kill(process.pid, 'SIGKILL');
  },
  wording,
);
