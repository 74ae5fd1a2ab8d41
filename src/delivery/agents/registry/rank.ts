import { isolated } from '../../../adapters/process/isolated.js';
import type { Agent } from '../../../../schemas/registry.js';
import { buildPostings, type Postings } from './postings.js';
import { type QueryWord, readQuery } from './query.js';
import { fold } from './terms.js';

const DEFAULT_TOP = 3;
/** BM25's k1: how soon repeats of a word stop adding. */
const SATURATION = 1.2;
const EVIDENCE_PER_WORD = 0.4;
const ENOUGH_EVIDENCE = 0.7;

interface RankOptions {
  categories?: readonly string[] | undefined;
  top?: number | undefined;
}

interface AgentRanking {
  confident: boolean;
  /** Best first. `why` holds the task's words that matched, as they were typed. */
  agents: { name: string; slug: string; category: string; score: number; why: string[] }[];
}

type AgentRanker = (task: string, options?: RankOptions) => AgentRanking;

interface Match {
  score: number;
  /** The sum of the matched words' strengths, each below 1, whatever their rarity. */
  evidence: number;
  why: string[];
}

export function rankAgents(agents: readonly Agent[], task: string, options?: RankOptions): AgentRanking {
  return indexAgents(agents)(task, options);
}

/** Indexes once, to rank many tasks. Deprecated agents and those that match nothing are never returned. */
export function indexAgents(agents: readonly Agent[]): AgentRanker {
  const bySlug = new Map<string, Agent>();
  for (const agent of agents) if (!agent.deprecated && !bySlug.has(agent.slug)) bySlug.set(agent.slug, agent);
  const active = [...bySlug.values()];
  const postings = buildPostings(active);

  return (task, { categories = [], top = DEFAULT_TOP } = {}) => {
    const query = readQuery(task, postings);
    const matches = matchAll(query, postings, active.length);
    const wanted = new Set(categories.map(fold));
    const ranked = active
      .flatMap((agent, position) => {
        const match = matches.get(position);
        return match && (wanted.size === 0 || wanted.has(fold(agent.category))) ? { agent, ...match } : [];
      })
      .toSorted((a, b) => b.score - a.score);
    return {
      confident: isConvincing(ranked[0], query.length),
      agents: ranked.slice(0, Math.max(0, top)).map(({ agent: { name, slug, category }, score, why }) => ({
        name,
        slug,
        category,
        score: Number(score.toPrecision(3)),
        why,
      })),
    };
  };
}

/** BM25F, where each word of the task counts once for an agent, through its best term. */
function matchAll(query: QueryWord[], { byTerm }: Postings, agentCount: number): Map<number, Match> {
  const matches = new Map<number, Match>();
  for (const { word, weight, terms } of query) {
    const strengths = new Map<number, number>();
    let holders = 0;
    const best = new Map<number, number>();
    for (const [term, closeness] of terms)
      if (closeness === 1) holders = Math.max(holders, byTerm.get(term)?.positions.length ?? 0);
    for (const [term, closeness] of terms) {
      const { positions = [], frequencies = [] } = byTerm.get(term) ?? {};
      // A rare relative of a common word is no more telling than the word itself.
      const count = Math.max(holders, positions.length);
      const rarity = Math.log(1 + (agentCount - count + 0.5) / (count + 0.5));
      for (const [index, position] of positions.entries()) {
        const frequency = frequencies[index] ?? 0;
        const strength = (weight * closeness * frequency) / (frequency + SATURATION);
        if (rarity * strength <= (best.get(position) ?? 0)) continue;
        best.set(position, rarity * strength);
        strengths.set(position, strength);
      }
    }
    for (const [position, score] of best) {
      const match = matches.get(position) ?? { score: 0, evidence: 0, why: [] };
      match.score += score;
      match.evidence += strengths.get(position) ?? 0;
      match.why.push(word);
      matches.set(position, match);
    }
  }
  return matches;
}

/** One passing word in common is chance: it takes two, or one that the agent is all about. */
function isConvincing(best: Match | undefined, wordCount: number): boolean {
  return best !== undefined && best.evidence >= Math.min(EVIDENCE_PER_WORD * wordCount, ENOUGH_EVIDENCE);
}

export const isSmallRegistry = (agents: readonly Agent[]): boolean =>
  agents.length <= 200 && JSON.stringify(agents).length <= 100_000;

export const rankAgentsIsolated = isolated(import.meta.url, rankAgents, {
  doing: (agents) => `Ranking ${agents.length} agents`,
  advice: 'Shorten the task, or remove some agents.',
  isSmall: (agents, task) => isSmallRegistry(agents) && task.length <= 10_000,
});
