/** Logistic regression over TF-IDF features: the arithmetic that training and classifying share. */
import { LRUCache } from 'lru-cache';
import { featuresOf } from './features.js';

/** What training learnt of one feature: how rare it is, and how much it speaks for each label. */
export interface Term {
  rarity: number;
  weights: number[];
}

export type Vector = { term: Term; value: number }[];

/** A feature that training never met still takes its share, so that strange text gives weak evidence. */
const UNSEEN_RARITY = 8;

/** Several classifiers read each message, one straight after the other. */
const lastRead = new LRUCache<string, { share: number; names: Set<string> }[]>({
  max: 1,
  memoMethod: (text) => featuresOf(text).map(({ share, names }) => ({ share, names: new Set(names) })),
});

export function vectorOf(text: string, terms: ReadonlyMap<string, Term>): Vector {
  const vector: Vector = [];
  for (const { share, names } of lastRead.memo(text)) {
    const found: Term[] = [];
    let squares = 0;
    for (const name of names) {
      const term = terms.get(name);
      squares += (term?.rarity ?? UNSEEN_RARITY) ** 2;
      if (term) found.push(term);
    }
    const size = Math.sqrt(squares);
    for (const term of found) vector.push({ term, value: (share * term.rarity) / size });
  }
  return vector;
}

/** The probability of each label, in their order. */
export function probabilities(vector: Vector, labels: readonly string[]): number[] {
  const scores = labels.map(() => 0);
  for (const { term, value } of vector)
    for (let label = 0; label < scores.length; label += 1)
      scores[label] = (scores[label] ?? 0) + value * (term.weights[label] ?? 0);
  const best = Math.max(...scores);
  const odds = scores.map((score) => Math.exp(score - best));
  const total = odds.reduce((sum, each) => sum + each);
  return odds.map((each) => each / total);
}

/** Terms as they are stored: the names, and for each a row of signed bytes that holds its rarity and its weights. */
export interface Packed {
  names: string[];
  rows: string;
}

const STEPS_PER_UNIT = 10;

export function pack(terms: ReadonlyMap<string, Term>): Packed {
  const bytes = [...terms.values()]
    .flatMap(({ rarity, weights }) => [rarity, ...weights])
    .map((value) => Math.max(-127, Math.min(127, Math.round(value * STEPS_PER_UNIT))));
  return { names: [...terms.keys()], rows: Buffer.from(bytes).toString('base64') };
}

function unpack({ names, rows }: Packed, labels: readonly string[]): Map<string, Term> {
  const row = 1 + labels.length;
  const values = Array.from(new Int8Array(Buffer.from(rows, 'base64')), (byte) => byte / STEPS_PER_UNIT);
  return new Map(
    names.map((name, at) => {
      const [rarity = 0, ...weights] = values.slice(at * row, (at + 1) * row);
      return [name, { rarity, weights }];
    }),
  );
}

export type Classifier<Label extends string> = (text: string) => Record<Label, number>;

/** Gives the probability of each label for a text. The weights are unpacked on first use. */
export function classifierOf<Label extends string>(
  labels: readonly Label[],
  packed: Packed,
): Classifier<Label> {
  let terms: Map<string, Term> | undefined;
  return (text) => {
    terms ??= unpack(packed, labels);
    const found = probabilities(vectorOf(text, terms), labels);
    return Object.fromEntries(labels.map((label, at) => [label, found[at]])) as Record<Label, number>;
  };
}
