import { createHash } from 'node:crypto';
import { REDACTED } from '../src/text/marks.js';
import { Observer, type See, wordsIn } from '../src/text/secrets/features.js';
import { type Learnt, probabilityOf, type Weights } from '../src/text/secrets/finder.js';
import { spansIn } from '../src/text/secrets/spans.js';
import { unmarked, valuesIn, withValues } from './secret-examples.js';

const PASSES = 5;
/** Weights are in hundredths. */
const STEPS = { topic: 40, span: 12 };
/** Smaller weights are left out, which keeps the file small. */
const SMALLEST_WEIGHT = 5;
/** Real talk holds far fewer secrets than the examples do, so a false alarm weighs more than a miss. */
const COSTS = { secret: 1, lookAlike: 2, ordinary: 4 };
/** Each example is also seen with this many other examples' secrets, so that the place is learnt apart from the value. */
const SWAPS = 3;
/** A word that fewer texts use is a rare one. */
const FEWEST_TEXTS = 2;

interface Feature {
  weights: number[];
  squaredChanges: number[];
}

const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();

function vocabularyOf(texts: string[]): string[] {
  const counts = new Map<string, number>();
  for (const text of texts) {
    const words = wordsIn(withValues(text, () => ' ')).map((word) => word.text);
    for (const word of new Set(words)) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return [...counts]
    .flatMap(([word, count]) => (count >= FEWEST_TEXTS && word.length > 2 ? word : []))
    .sort();
}

/** A bare number, word or phrase is a secret only in some places, so each is swapped only for its like. */
const sortOf = (value: string): number => [/^\d+$/, /^\p{L}+$/u, / /].findIndex((sort) => sort.test(value));

/** Also as it reads once its secrets are out, since stored text is screened again on its way to a model. */
function variantsOf(marked: string, values: Map<number, string[]>): string[] {
  if (valuesIn(marked).length === 0) return [marked];
  const swapped = Array.from({ length: SWAPS }, (_, swap) =>
    withValues(marked, (value) => {
      const others = values.get(sortOf(value)) ?? [value];
      return `«${others[digestOf(`${swap}${value}`).readUInt32BE() % others.length]}»`;
    }),
  );
  return [marked, ...swapped, withValues(marked, () => REDACTED)];
}

interface Case {
  look: (see: See) => number | void;
  isSecret: boolean;
  cost: number;
}

/** Logistic regression by AdaGrad. */
function regress(cases: Case[], step: number): Weights {
  const traits = new Map<string, Map<string, Feature>>();
  function featureOf(trait: string, value: string): Feature {
    const features = traits.get(trait) ?? new Map<string, Feature>();
    const feature = features.get(value) ?? { weights: [], squaredChanges: [] };
    traits.set(trait, features.set(value, feature));
    return feature;
  }
  const rows = cases.map(({ look, ...rest }) => {
    const features: Feature[] = [];
    const kind = look((trait, value) => features.push(featureOf(trait, value))) ?? undefined;
    return { ...rest, features, kind };
  });

  for (let pass = 0; pass < PASSES; pass += 1) {
    for (const { features, kind, isSecret, cost } of rows) {
      const change =
        cost *
        (Number(isSecret) -
          probabilityOf(
            features.map(({ weights }) => weights),
            kind,
          ));
      for (const { weights, squaredChanges } of features) {
        for (const column of kind === undefined ? [0] : [0, 1 + kind]) {
          const squared = (squaredChanges[column] ?? 1) + change ** 2;
          squaredChanges[column] = squared;
          weights[column] = (weights[column] ?? 0) + (step * change) / Math.sqrt(squared);
        }
      }
    }
  }

  const kept = (features: Map<string, Feature>) =>
    [...features]
      .map(([value, { weights }]): [string, number[]] => [
        value,
        Array.from(weights, (each: number | undefined) => Math.round(each ?? 0)),
      ])
      .filter(([, row]) => row.some((weight) => Math.abs(weight) >= SMALLEST_WEIGHT));
  return Object.fromEntries(
    [...traits].map(([trait, features]) => [trait, Object.fromEntries(kept(features))]),
  );
}

/** The same texts give the same weights. */
export function fitSecrets(marked: string[], ordinary: string[]): Learnt {
  const vocabulary = vocabularyOf([...marked, ...ordinary]);
  const common = new Set(vocabulary);
  const values = new Map<number, string[]>();
  for (const value of marked.flatMap(valuesIn))
    values.set(sortOf(value), [...(values.get(sortOf(value)) ?? []), value]);

  const texts = [
    ...marked.flatMap((text) => variantsOf(text, values)).map((text) => ({ text, isOrdinary: false })),
    ...ordinary.map((text) => ({ text, isOrdinary: true })),
  ]
    .map(({ text, isOrdinary }) => ({ ...unmarked(text), isOrdinary, order: digestOf(text) }))
    .sort((one, other) => one.order.compare(other.order));
  const [topics, spans] = [new Array<Case>(), new Array<Case>()];
  for (const { text, secrets, isOrdinary } of texts) {
    const observer = new Observer(text, common);
    const cost = isOrdinary ? COSTS.ordinary : secrets.length > 0 ? COSTS.secret : COSTS.lookAlike;
    for (const span of spansIn(text)) {
      const secret = secrets.find(({ start, end }) => start <= span.start && span.end <= end);
      // A part of a secret is neither one nor harmless.
      if (secret && span.end - span.start < secret.end - secret.start) continue;
      const isSecret = secret !== undefined;
      spans.push({ look: (see) => observer.seeSpan(span, see), isSecret, cost });
      // A look-alike may well speak of credentials.
      if (isSecret || isOrdinary)
        topics.push({ look: (see) => observer.seeTopic(span, see), isSecret, cost: 1 });
    }
  }
  return { vocabulary, topic: regress(topics, STEPS.topic), span: regress(spans, STEPS.span) };
}
