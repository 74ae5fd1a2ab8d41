/**
 * Finds secrets of no known shape with two logistic regressions. The first asks whether the talk around a span is of
 * credentials, which rules out nearly all text cheaply. The second asks whether this span is one.
 */
import { REDACTED } from '../marks.js';
import { Observer, type See } from './features.js';
import { type Span, spansIn } from './spans.js';

/** By trait, then by its value: a weight for any span, and perhaps one more for each kind. In hundredths. */
export type Weights = Record<string, Record<string, number[]>>;

/** What `npm run train` learns from training/secrets.jsonl. */
export interface Learnt {
  vocabulary: string[];
  topic: Weights;
  span: Weights;
}

const TOPIC_THRESHOLD = 0.05;
/** Hiding a word of an answer costs its author a second try, so the odds must be better than even. */
export const SECRET_THRESHOLD = 0.6;

export function probabilityOf(rows: number[][], kind?: number): number {
  let score = 0;
  for (const row of rows) score += (row[0] ?? 0) + (kind === undefined ? 0 : (row[1 + kind] ?? 0));
  return 1 / (1 + Math.exp(-score / 100));
}

function judgeOf(weights: Weights): (look: (see: See) => number | void) => number {
  const traits = new Map(
    Object.entries(weights).map(([trait, rows]) => [trait, new Map(Object.entries(rows))]),
  );
  return (look) => {
    const rows: number[][] = [];
    const kind = look((trait, value) => {
      const row = traits.get(trait)?.get(value);
      if (row) rows.push(row);
    });
    return probabilityOf(rows, kind ?? undefined);
  };
}

export type Finder = (text: string, threshold?: number) => Span[];

export function finderOf(learnt: Learnt): Finder {
  const vocabulary = new Set(learnt.vocabulary);
  const [judgeTopic, judgeSpan] = [judgeOf(learnt.topic), judgeOf(learnt.span)];
  return (text, threshold = SECRET_THRESHOLD) => {
    const observer = new Observer(text, vocabulary);
    return spansIn(text).filter(
      (span) =>
        judgeTopic((see) => observer.seeTopic(span, see)) >= TOPIC_THRESHOLD &&
        judgeSpan((see) => observer.seeSpan(span, see)) >= threshold,
    );
  };
}

/** Spans that overlap leave one mark. */
export function withoutSpans(text: string, spans: Span[]): string {
  let [kept, from] = ['', 0];
  for (const { start, end } of spans.toSorted((one, other) => one.start - other.start)) {
    if (start >= from) kept += text.slice(from, start) + REDACTED;
    from = Math.max(from, end);
  }
  return kept + text.slice(from);
}
