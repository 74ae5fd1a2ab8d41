import { agentsFlow } from '../flows/agents/flow.js';
import { isolated } from '../adapters/process/isolated.js';
import { type PackedStep, stepPacked } from '../runtime/conversation/heavy.js';
import type { Flow } from '../runtime/conversation/flow.js';
import { digestFlow } from '../flows/digest/flow.js';
import { goalFlow } from '../flows/goal/flow.js';
import { pickFlow } from '../flows/pick/flow.js';
import { specFlow } from '../flows/specify/flow.js';
import { tournamentFlow } from '../flows/tournament/thread/flow.js';

export const FLOWS: Flow[] = [specFlow, goalFlow, pickFlow, agentsFlow, tournamentFlow, digestFlow];

const stepFlow = (packed: PackedStep) => stepPacked(FLOWS, packed);

export const stepIsolated = isolated(import.meta.url, stepFlow, {
  doing: () => 'That step',
  advice: 'Deleting or shortening the longest messages here will help.',
  seconds: 60,
});
