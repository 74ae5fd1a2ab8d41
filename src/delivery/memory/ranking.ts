import type { Card } from '../../../schemas/memory.js';
import { DIMENSIONS } from '../../adapters/model/search-models.js';
import { stemsOf } from '../../text/words.js';
import { likeness, sharedSigns, SIGN_WORDS, signsOf } from './vectors.js';

const MAX_QUERY_TERMS = 24;
/** How many lines are scored for their words, and how many for their meaning, however many there are. */
const SHORTLIST = 150;
/** What a word counts for in the spec's name, the section or the parent, and not in the line itself. */
const AROUND = 0.6;

/** The stems of each line: its own, and those only around it. */
export type Terms = [own: string[], around: string[]][];

export function termsByLine({ name, lines }: Pick<Card, 'name' | 'lines'>): Terms {
  return lines.map(({ text, label, under = '' }) => {
    const own = stemsOf(text);
    return [[...own], [...stemsOf(`${name}\n${label}\n${under}`)].filter((term) => !own.has(term))];
  });
}

export interface Query {
  words: string;
  vector?: Int8Array | undefined;
}

export interface Ranked<Spec> {
  spec: Spec;
  /** The line's place in its spec. */
  at: number;
  /** At most 1. */
  score: number;
}

/** The slots of the lines that hold a stem, and of those that have it around them. */
type Posting = Record<'own' | 'around', number[]> & { term: string };

/** An index of lines, which ranks them by their meaning and by how much of the query's words they hold. */
export class Ranking<Spec> {
  readonly #lines: ({ spec: Spec; at: number; vector?: Int8Array } | undefined)[] = [];
  readonly #free: number[] = [];
  readonly #specs = new Map<Spec, { slots: number[]; postings: Posting[] }>();
  readonly #postings = new Map<string, Posting>();
  #signs = new Int32Array(0);

  add(spec: Spec, terms: Terms, vectors?: Int8Array): void {
    const postings = new Set<Posting>();
    const post = (term: string, place: 'own' | 'around', slot: number): void => {
      const posting = this.#postings.get(term) ?? { term, own: [], around: [] };
      this.#postings.set(term, posting);
      postings.add(posting);
      posting[place].push(slot);
    };
    const slots = terms.map(([own, around], at) => {
      const slot = this.#free.pop() ?? this.#lines.length;
      const vector = vectors?.subarray(at * DIMENSIONS, (at + 1) * DIMENSIONS);
      this.#lines[slot] = { spec, at, vector };
      this.#keepSigns(slot, vector);
      for (const term of own) post(term, 'own', slot);
      for (const term of around) post(term, 'around', slot);
      return slot;
    });
    this.#specs.set(spec, { slots, postings: [...postings] });
  }

  remove(spec: Spec): void {
    const { slots = [], postings = [] } = this.#specs.get(spec) ?? {};
    const gone = new Set(slots);
    for (const posting of postings) {
      posting.own = posting.own.filter((slot) => !gone.has(slot));
      posting.around = posting.around.filter((slot) => !gone.has(slot));
      if (posting.own.length + posting.around.length === 0) this.#postings.delete(posting.term);
    }
    for (const slot of slots) this.#lines[slot] = undefined;
    this.#free.push(...slots);
    this.#specs.delete(spec);
  }

  /** The best first. */
  rank({ words, vector }: Query, isWanted: (spec: Spec) => boolean = () => true): Ranked<Spec>[] {
    const held = this.#sharesOf(words);
    const near = vector && sharedSigns(signsOf(vector), this.#signs, this.#lines.length);
    const slots = new Set([held, ...(near ? [near] : [])].flatMap((scores) => this.#top(scores, isWanted)));
    return [...slots]
      .flatMap((slot) => {
        const line = this.#lines[slot];
        if (!line) return [];
        const share = held[slot] ?? 0;
        const meaning = vector && line.vector ? likeness(vector, line.vector) : share;
        // Holding every word is a hit even where the encoder makes nothing of them, as with a code or a name.
        const score = Math.max(meaning, share ** 2 / 2);
        return [{ spec: line.spec, at: line.at, score }];
      })
      .toSorted((a, b) => b.score - a.score);
  }

  #keepSigns(slot: number, vector: Int8Array = new Int8Array(DIMENSIONS)): void {
    if (this.#signs.length <= slot * SIGN_WORDS) {
      const grown = new Int32Array((slot + 1) * 2 * SIGN_WORDS);
      grown.set(this.#signs);
      this.#signs = grown;
    }
    this.#signs.set(signsOf(vector), slot * SIGN_WORDS);
  }

  /** By slot, the share of the words that a line holds. A rare word counts for more. */
  #sharesOf(words: string): Float32Array {
    const shares = new Float32Array(this.#lines.length);
    const query = [...stemsOf(words)].slice(0, MAX_QUERY_TERMS).map((term) => {
      const { own = [], around = [] } = this.#postings.get(term) ?? {};
      return { own, around, weight: Math.log(2 + shares.length / (own.length + 2)) };
    });
    const total = query.reduce((sum, { weight }) => sum + weight, 0);
    for (const { own, around, weight } of query) {
      for (const slot of own) shares[slot] = (shares[slot] ?? 0) + weight / total;
      for (const slot of around) shares[slot] = (shares[slot] ?? 0) + (AROUND * weight) / total;
    }
    return shares;
  }

  /** Sorting every slot would cost more than the rest of the search. */
  #top(scores: Float32Array | Uint16Array, isWanted: (spec: Spec) => boolean): number[] {
    const best = (slots: number[]): number[] =>
      slots.toSorted((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0)).slice(0, SHORTLIST);
    let kept: number[] = [];
    let bar = 0;
    for (let slot = 0; slot < scores.length; slot++) {
      if ((scores[slot] ?? 0) <= bar) continue;
      const line = this.#lines[slot];
      if (!line || !isWanted(line.spec) || kept.push(slot) < 2 * SHORTLIST) continue;
      kept = best(kept);
      bar = scores[kept.at(-1) ?? 0] ?? 0;
    }
    return best(kept);
  }
}
