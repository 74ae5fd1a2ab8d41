import { z } from 'zod';
import { modelResultSchema } from './model.js';
import { specRequestSchema } from './spec-request.js';

const domainSchema = z.enum(['build', 'review', 'research', 'release', 'architecture', 'marketing']);
export type Domain = z.infer<typeof domainSchema>;

const pickedAgentSchema = z.object({
  /** What gets spawned. */
  name: z.string(),
  slug: z.string(),
  /** Empty if it has none. */
  category: z.string(),
  /** On the source's own scale. 0 for a default. */
  score: z.number(),
  /** The task's words that the agent's entry matches. */
  why: z.array(z.string()),
});
export type PickedAgent = z.infer<typeof pickedAgentSchema>;

export const MAX_SHORTLIST = 5;

/** The ranker's best matches, best first, for a model to reorder. */
const shortlistSchema = z.array(z.object({ agent: pickedAgentSchema, description: z.string() }));
export type Shortlist = z.infer<typeof shortlistSchema>;

/** A model's answer, best first. */
export const agentOrderSchema = z.object({
  names: z.array(z.string()),
});
export type AgentOrder = z.infer<typeof agentOrderSchema>;

const agentPickSchema = z.object({
  source: z.enum(['pick-line', 'mcp', 'cli', 'registry', 'default']),
  confident: z.boolean(),
  /** Never empty, and all installed. */
  agents: z.array(pickedAgentSchema),
  /** Sentences for the person who asked, such as why a source was passed over. */
  notes: z.array(z.string()),
  /** From the pick line. */
  skill: z.string().optional(),
  /** The MCP server's own line. */
  summary: z.string().optional(),
  /** Only on request, and only if the source is `registry` and several agents match. */
  shortlist: shortlistSchema.optional(),
});
export type AgentPick = z.infer<typeof agentPickSchema>;

/** What the MCP tool and the `monomind` program both answer. */
export const rankedAnswerSchema = z.object({
  agents: z.object({
    ranked: z.array(
      z.object({
        id: z.string(),
        name: z.string().nullish(),
        score: z.number().nullish(),
        probability: z.number().nullish(),
      }),
    ),
  }),
  summary: z.string().optional().catch(undefined),
});
export type RankedAnswer = z.infer<typeof rankedAnswerSchema>;

/** Older versions of `monomind` rank no skills, or don't say where each is from. */
export const currentVersionSchema = z.object({
  skills: z.object({ ranked: z.array(z.object({ source: z.string().min(1) })).min(1) }),
});

export const errorAnswerSchema = z.object({ error: z.unknown().refine(Boolean) });

const querySchema = z.object({
  task: z.string(),
  top: z.int().min(1).optional(),
  categories: z.array(z.string()).optional(),
});

export const agentsRequestSchema = querySchema.extend({ specConfig: specRequestSchema.shape.config });
export type AgentsRequest = z.infer<typeof agentsRequestSchema>;

export const agentsDataSchema = z.object({ request: agentsRequestSchema, pick: agentPickSchema.nullable() });
export type AgentsData = z.infer<typeof agentsDataSchema>;

export const AGENT_JOBS = {
  pick_agents: {
    queue: 'repo',
    input: querySchema.extend({
      repo: z.string().nullable(),
      domain: domainSchema.optional(),
      withShortlist: z.boolean().optional(),
    }),
    output: agentPickSchema,
  },
  order_agents: {
    queue: 'model',
    input: z.object({ task: z.string(), pick: agentPickSchema }),
    output: modelResultSchema(agentOrderSchema),
  },
} as const;
