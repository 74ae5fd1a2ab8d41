import { CHORE_SCRIPTS } from './scripts/chores.js';
import { CLEARING_SCRIPTS } from './scripts/clearing.js';
import { STORING_SCRIPTS } from './scripts/storing.js';
import { TURN_SCRIPTS } from './scripts/turn.js';

export const SCRIPTS = { ...STORING_SCRIPTS, ...TURN_SCRIPTS, ...CHORE_SCRIPTS, ...CLEARING_SCRIPTS };
