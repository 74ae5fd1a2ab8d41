import type { Agent } from '../../../schemas/registry.js';
import { termOf, words } from './terms.js';

export interface RankOptions {
  categories?: readonly string[] | undefined;
  top?: number | undefined;
}

export interface AgentRanking {
  confident: boolean;
  agents: { name: string; slug: string; category: string; score: number; why: string[] }[];
}

export type AgentRanker = (task: string, options?: RankOptions) => AgentRanking;

export function rankAgents(agents: readonly Agent[], task: string, options?: RankOptions): AgentRanking {
  return indexAgents(agents)(task, options);
}

export function indexAgents(agents: readonly Agent[]): AgentRanker {
  const docs = agents
    .filter((agent) => !agent.deprecated)
    .map((agent) => {
      const { name, description, whenToUse, tags, capabilities, taskTypes } = agent;
      const text = [name, name, description, whenToUse, ...tags, ...capabilities, ...taskTypes].join(' ');
      return { agent, terms: words(text).flatMap((word) => termOf(word) ?? []) };
    });
  const mean = docs.reduce((sum, doc) => sum + doc.terms.length, 0) / docs.length;
  return (task, { categories = [], top = 3 } = {}) => {
    const asked = [...new Set(words(task))].map((word) => {
      const term = termOf(word) ?? '';
      const found = docs.filter((doc) => doc.terms.includes(term)).length;
      return { word, term, idf: Math.log(1 + (docs.length - found + 0.5) / (found + 0.5)) };
    });
    const ranked = docs
      .filter(({ agent }) => categories.length === 0 || categories.includes(agent.category))
      .map(({ agent: { name, slug, category }, terms }) => {
        const hits = asked.filter(({ term }) => terms.includes(term));
        const score = hits.reduce((sum, { term, idf }) => {
          const count = terms.filter((other) => other === term).length;
          return sum + (idf * count) / (count + 1.2 * (0.25 + (0.75 * terms.length) / mean));
        }, 0);
        return { name, slug, category, score, why: hits.map(({ word }) => word) };
      })
      .filter(({ score }) => score > 0)
      .toSorted((a, b) => b.score - a.score);
    return { confident: (ranked[0]?.why.length ?? 0) > 1, agents: ranked.slice(0, top) };
  };
}
