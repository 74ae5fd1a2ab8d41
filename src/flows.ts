import type { Flow } from './conversation/flow.js';
import { digestFlow } from './digest/flow.js';
import { pickFlow } from './select/flow.js';
import { specFlow } from './spec/flow.js';

export const FLOWS: Flow[] = [specFlow, pickFlow, digestFlow];
