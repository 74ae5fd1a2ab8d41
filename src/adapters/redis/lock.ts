import type { Redis } from 'ioredis';
import { Mutex } from 'redis-semaphore';
import { PREFIX } from './keys.js';

const TIMES = { lockTimeout: 5000, refreshInterval: 1000, retryInterval: 15 };
const PATIENCE_MS = 15 * 60_000;

/** By name, the last in this process to ask for a lock. Only the first in line asks Redis, however long the line. */
const lastInLine = new Map<string, Promise<unknown>>();

class Lock extends Mutex {
  constructor(redis: Redis, name: string, acquireTimeout: number, onLockLost: (error: Error) => void) {
    super(redis, name, { ...TIMES, acquireTimeout, onLockLost });
    // The library's own key would stand outside the prefix.
    this._key = `${PREFIX}lock:${name}`;
  }

  /** A failed renewal would crash the process. The next one that reaches Redis tells whether the lock survived. */
  protected override _refresh(): Promise<boolean> {
    return super._refresh().catch(() => true);
  }
}

async function acquireInTurn(redis: Redis, name: string, onLost: (error: Error) => void): Promise<Lock> {
  const deadlineMs = Date.now() + PATIENCE_MS;
  const acquire = async (): Promise<Lock> => {
    const lock = new Lock(redis, name, Math.max(1, deadlineMs - Date.now()), onLost);
    await lock.acquire();
    return lock;
  };
  const turn = lastInLine.get(name)?.then(acquire, acquire) ?? acquire();
  lastInLine.set(name, turn);
  try {
    return await turn;
  } finally {
    if (lastInLine.get(name) === turn) lastInLine.delete(name);
  }
}

/**
 * Runs `work` while no other process holds `name`. It is not re-entrant. A killed holder frees the lock within
 * five seconds. `lost` aborts when the lock turns out to be gone, as after a long pause: stop writing then.
 */
export async function withLock<Result>(
  redis: Redis,
  name: string,
  work: (lost: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const lost = new AbortController();
  const lock = await acquireInTurn(redis, name, (error) => lost.abort(error));
  try {
    return await work(lost.signal);
  } finally {
    // A lock that can't be released expires, and must not hide the outcome of the work.
    await lock.release().catch(() => undefined);
  }
}
