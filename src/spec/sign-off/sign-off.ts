import type { SpecData } from '../../../schemas/spec.js';
import type { Turn } from '../../thread/turn.js';
import { startHandoff } from '../handoff.js';

/** The one way from the gate to the handoff. */
export function signOff(turn: Turn, data: SpecData): void {
  startHandoff(turn, data);
}
