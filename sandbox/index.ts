/** A strict stand-in for Slack on loopback. `api.ts` describes what it does, and `model.ts` what it holds. */
export type * from './api.js';
export type * from './model.js';
export { startSlack } from './server.js';
// textOf(surface: Message | View): string; buttonsOf(surface: Message | View): string[]
export { buttonsOf, textOf } from './reading.js';
