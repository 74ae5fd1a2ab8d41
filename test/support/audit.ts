import { expect } from 'vitest';
import type { Player } from './player/player.js';

const LINE =
  /^\[RAT: (?:THOUGHT|INSIGHT|DELEGATE|WARNING)\] .+|^\[RAT: DECISION \| (?:USER_CONFIRMED\] .+ \(by|SPEC_DERIVED\] .+ \(from|AGENT_ASSUMED\] .+ \(because) .+\)$/;

/** Chloe clicks Audit. Each line of the file must have one of the documented forms. */
export function auditOf<Data>(talk: Player<Data>): string {
  const audit = talk.say('chloe', 'audit').file('audit.txt') ?? '';
  for (const line of audit.trimEnd().split('\n')) expect(line).toMatch(LINE);
  return audit;
}
