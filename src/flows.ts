import { agentsFlow } from './agents/flow.js';
import type { Flow } from './conversation/flow.js';
import { digestFlow } from './digest/flow.js';
import { goalFlow } from './goal/flow.js';
import { pickFlow } from './select/flow.js';
import { specFlow } from './spec/flow.js';
import { tournamentFlow } from './tournament/thread/flow.js';

export const FLOWS: Flow[] = [specFlow, goalFlow, pickFlow, agentsFlow, tournamentFlow, digestFlow];
