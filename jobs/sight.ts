import type { Directory } from '../src/workspace/directory.js';
import type { Processor } from './processor.js';

/** Nobody waits on this, and a large channel's members take several pages. */
const PATIENCE_MS = 8000;

export function sightProcessor(directory: Directory, now: () => number): Processor<'check_sight'> {
  return async ({ user }, { channel }) => ({
    canSee: (await directory.canSee(user, channel, PATIENCE_MS)) ?? null,
    atMs: now(),
  });
}
