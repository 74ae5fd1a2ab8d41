import { setTimeout as sleep } from 'node:timers/promises';

export const TICK_MS = 1000;

export interface Repeating {
  /** Resolves once the run in hand has ended. */
  stop(): Promise<void>;
}

/**
 * Runs `tick` again and again, never twice at once, and whether or not it fails. It may give the wait before its
 * next run. The timer is this process's own, so nothing that happens to Redis can end it.
 */
export function repeat(tick: () => Promise<number | void>, onFailure: (error: unknown) => void): Repeating {
  const stopping = new AbortController();
  const { signal } = stopping;
  async function run(): Promise<void> {
    while (!signal.aborted) {
      const waitMs = await tick().catch(onFailure);
      await sleep(waitMs ?? TICK_MS, undefined, { signal, ref: false }).catch(() => undefined);
    }
  }
  const running = run();
  return {
    stop() {
      stopping.abort();
      return running;
    },
  };
}
