import { beyond } from './oracle.js';

export const GUARDS = ['dedupe', 'look-up', 'item-look-up', 'store-first', 'recovery', 'catch-up'];

/** The environment in which a process starts with one guard broken. */
export const without = (guard: string): Record<string, string> => ({
  NODE_OPTIONS: `--import=${new URL('without.mjs', import.meta.url).href}`,
  CHAOS_WITHOUT: guard,
});

/** A patch that the product has stopped going through breaks nothing, and the run then says nothing of its guard. */
export function unusedPatches(logs: string[]): string[] {
  const named = (prefix: string) => [
    ...new Set(logs.flatMap((line) => (line.startsWith(prefix) ? line.slice(prefix.length) : []))),
  ];
  return beyond(named('Patched: '), named('Reached: ')).map(
    (name) => `The patch of ${name} was never reached.`,
  );
}
