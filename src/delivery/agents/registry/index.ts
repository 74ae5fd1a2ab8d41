export type { Agent } from '../../../../schemas/registry.js';
export { loadRegistry } from './load.js';
export { indexAgents, isSmallRegistry, rankAgents, rankAgentsIsolated } from './rank.js';
