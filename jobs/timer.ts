import type { Processors } from './processor.js';

/** The queue does the waiting, so all that is left is to report back. */
export const timerProcessors: Pick<Processors, 'timer'> = { timer: () => Promise.resolve({}) };
