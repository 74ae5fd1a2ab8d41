import type { Logger } from 'pino';
import type { AGENT_JOBS } from '../schemas/agents.js';
import { pickAgents } from '../src/agents/pick.js';
import type { Repositories } from '../src/repo/repositories.js';
import type { Processors } from './processor.js';

export function agentProcessors(
  repositories: Repositories,
  logger: Logger,
): Pick<Processors, keyof typeof AGENT_JOBS> {
  return {
    async pick_agents({ repo, ...query }, place) {
      // The repository's lock is released first, so that a slow source holds up nobody's git.
      const open = repo === null ? undefined : await repositories.open(repo, place);
      return pickAgents({ ...query, root: open?.root ?? null, sources: open?.config.agents, logger });
    },
  };
}
