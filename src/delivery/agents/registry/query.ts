import { distance } from 'fastest-levenshtein';
import type { Postings } from './postings.js';
import { fold, foreignStopWords, isGeneric, MAX_WORD_CHARS, termOf, splitWords } from './terms.js';

const MAX_TASK_CHARS = 40_000;
const MAX_TASK_WORDS = 300;
const GENERIC_WEIGHT = 0.4;
const DOER_ENDINGS = ['er', 'or', 'r', 'ist'];

/** What a loose match is worth beside the same word. */
const CLOSENESS = {
  doer: 0.9,
  joined: 1,
  numeronym: 1,
  initials: 0.8,
  prefix: 0.5,
  part: 0.5,
  spelling: 0.6,
};

/** A word of the task, and the indexed terms that it may stand for, each with a closeness up to 1. */
export interface QueryWord {
  word: string;
  weight: number;
  terms: Map<string, number>;
}

/** The task's distinct meaningful words, also those that no agent has. */
export function readQuery(task: string, postings: Postings): QueryWord[] {
  const words = splitWords(task.slice(0, MAX_TASK_CHARS));
  const foreign = foreignStopWords(words);
  const query = new Map<string, QueryWord>();
  const entries = words.map((word) => {
    const term = foreign.has(fold(word)) ? '' : termOf(word);
    if (term && !query.has(term) && query.size < MAX_TASK_WORDS) {
      query.set(term, { word, weight: isGeneric(term) ? GENERIC_WEIGHT : 1, terms: new Map() });
    }
    return query.get(term);
  });
  const offer = (entry: QueryWord | undefined, term: string, closeness: number): void => {
    if (entry && postings.byTerm.has(term) && closeness > (entry.terms.get(term) ?? 0))
      entry.terms.set(term, closeness);
  };

  for (const [term, entry] of query) {
    offer(entry, term, 1);
    for (const [other, closeness] of relativesOf(entry.word.slice(0, MAX_WORD_CHARS), term, postings))
      offer(entry, other, closeness);
  }
  // Neighbours that others write as one: "front-end", "peer to peer" (p2p), "search engine optimization" (SEO).
  for (const [start, word] of words.entries()) {
    const next = words[start + 1];
    if (next) offer(entries[start] ?? entries[start + 1], termOf(word + next), CLOSENESS.joined);
    const third = words[start + 2];
    if (next === 'to' && third)
      offer(entries[start], termOf(`${word.charAt(0)}2${third.charAt(0)}`), CLOSENESS.numeronym);
    const run = entries.slice(start, start + 3);
    if (run.length === 3 && run.every(Boolean)) {
      const initials = run.map((entry) => entry?.word.charAt(0)).join('');
      if (postings.acronyms.has(initials.toUpperCase()))
        offer(entries[start], termOf(initials), CLOSENESS.initials);
    }
  }
  return [...query.values()];
}

function* relativesOf(
  word: string,
  term: string,
  { byTerm, spellings }: Postings,
): Generator<[string, number]> {
  // The stemmer leaves short words for people apart: "test" and "tester".
  if (term.length >= 4) {
    for (const ending of DOER_ENDINGS) {
      yield [term + ending, CLOSENESS.doer];
      if (term.endsWith(ending) && term.length - ending.length >= 4)
        yield [term.slice(0, -ending.length), CLOSENESS.doer];
    }
    // A clipped word: "auth" and "authentication".
    for (const other of byTerm.keys()) {
      if (other.startsWith(term) || (other.length >= 5 && term.startsWith(other)))
        yield [other, CLOSENESS.prefix];
    }
  }
  if (byTerm.has(term)) return;

  for (const part of word.split(/(?<=\p{Ll})(?=\p{Lu})/u)) yield [termOf(part), CLOSENESS.part];
  const folded = fold(word);
  // "k8s" is k, eight letters, s.
  const numeronym = /^([a-z])(\d{1,2})([a-z])$/.exec(folded);
  for (const [spelling, other] of spellings) {
    if (numeronym) {
      if (`${spelling.charAt(0)}${spelling.length - 2}${spelling.slice(-1)}` === folded)
        yield [other, CLOSENESS.numeronym];
    } else if (looksAlike(folded, spelling)) {
      yield [other, CLOSENESS.spelling];
    }
  }
  // A compound of two known words: "loadtest".
  for (let cut = 3; cut <= folded.length - 3; cut++) {
    const parts = [termOf(folded.slice(0, cut)), termOf(folded.slice(cut))];
    if (parts.every((part) => byTerm.has(part))) for (const part of parts) yield [part, CLOSENESS.part];
  }
}

/** A typing slip, or the same word in a related language: "Dokumentation", "accesibilidad". */
function looksAlike(a: string, b: string): boolean {
  const shorter = Math.min(a.length, b.length);
  if (shorter < 7 || a[0] !== b[0]) return false;
  const allowed = Math.floor((shorter - 4) / 3) + Number(shorter > 11) * 2;
  return Math.abs(a.length - b.length) <= allowed && distance(a, b) <= allowed;
}
