import type { Agent } from '../../../../schemas/registry.js';
import { fold, termOf, splitWords } from './terms.js';

const MAX_FIELD_CHARS = 4000;

/** How much a word counts in each field, and how far a long field dilutes it (BM25's b). */
const FIELDS: { weight: number; dilution: number; text: (agent: Agent) => string }[] = [
  {
    weight: 3,
    dilution: 0.5,
    text: ({ name, slug }) => [...new Set(splitWords(fold(`${name} ${slug}`)))].join(' '),
  },
  { weight: 1, dilution: 0.75, text: (agent) => `${agent.whenToUse} ${agent.description}` },
  {
    weight: 2,
    dilution: 0.75,
    text: (agent) => [agent.category, ...agent.tags, ...agent.capabilities, ...agent.taskTypes].join(' '),
  },
];

export interface Postings {
  /** For each term, the agents that have it (by position) and its weighted frequency there. */
  byTerm: Map<string, Posting>;
  /** Each distinct word, folded, and its term. */
  spellings: Map<string, string>;
  /** The words that are written in capitals. */
  acronyms: Set<string>;
}

interface Posting {
  positions: number[];
  frequencies: number[];
}

/** An inverted index for BM25F. */
export function buildPostings(agents: readonly Agent[]): Postings {
  const byTerm = new Map<string, Posting>();
  const spellings = new Map<string, string>();
  const byWord = new Map<string, Posting | null>();
  const postingOf = (word: string): Posting | null => {
    let posting = byWord.get(word);
    if (posting !== undefined) return posting;
    const term = termOf(word);
    posting = term ? (byTerm.get(term) ?? { positions: [], frequencies: [] }) : null;
    if (posting) {
      byTerm.set(term, posting);
      spellings.set(fold(word), term);
    }
    byWord.set(word, posting);
    return posting;
  };

  const fields = FIELDS.map((field) => {
    const texts = agents.map((agent) => field.text(agent).slice(0, MAX_FIELD_CHARS));
    const meanLength = texts.reduce((sum, text) => sum + text.length, 0) / texts.length;
    return { ...field, texts, meanLength };
  });
  for (const position of agents.keys()) {
    for (const { weight, dilution, texts, meanLength } of fields) {
      const text = texts[position] ?? '';
      const share = weight / (1 - dilution + (dilution * text.length) / meanLength);
      for (const word of splitWords(text)) {
        const posting = postingOf(word);
        if (posting) add(posting, position, share);
      }
    }
  }
  const acronyms = new Set([...byWord.keys()].filter((word) => /^[A-Z]{3}$/.test(word)));
  return { byTerm, spellings, acronyms };
}

function add({ positions, frequencies }: Posting, position: number, share: number): void {
  const last = positions.length - 1;
  if (last >= 0 && positions[last] === position) {
    frequencies[last] = (frequencies[last] ?? 0) + share;
  } else {
    positions.push(position);
    frequencies.push(share);
  }
}
