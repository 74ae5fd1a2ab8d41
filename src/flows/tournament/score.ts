import type { Entrant, Scored, Scorer } from '../../../schemas/tournament.js';
import { Refusal } from '../../refusal.js';
import { counted, excerpt } from '../../text/phrases.js';

const SIGNIFICANT_DIGITS = 12;

/** One part of a score that is a sum: `weight × value`. */
export interface Term {
  name: string;
  weight: number;
  value: number;
}

/** Scores one entrant, with no look at the others. One that can't be scored is refused by name. */
export async function scoreEntrant(scorer: Scorer, entrant: Entrant, seed: number): Promise<Scored> {
  const score = computeScore(scorer, entrant, seed);
  if (!Number.isFinite(score)) throw unscorable(entrant, 'its numbers are too large');
  return { candidate: entrant.name, seed, score, provenance: provenanceOf(scorer, entrant) };
}

function computeScore(scorer: Scorer, entrant: Entrant, seed: number): number {
  if (scorer.kind === 'weighted') return weightedSum(scoreTerms(scorer, entrant, seed));
  if ('criteria' in scorer) {
    return withoutNoise(weightedSum(scoreTerms(scorer, entrant, seed)) / scorer.criteria.length);
  }
  const value = (index: number): number => valueOf(entrant, index);
  if (scorer.kind !== 'rice') return withoutNoise(value(0), 15);
  if (value(3) <= 0) throw unscorable(entrant, 'its effort must be above zero');
  return withoutNoise((value(0) * value(1) * value(2)) / value(3));
}

/** The parts of an entrant's score. Scorers without weights have none. */
export function scoreTerms(scorer: Scorer, entrant: Entrant, seed: number): Term[] {
  if (scorer.kind === 'weighted') {
    return scorer.columns.map(({ name, weight, min, max }, index) => {
      const given = valueOf(entrant, index);
      return { name, weight, value: max > min ? (given - min) / (max - min) : 0 };
    });
  }
  if (scorer.kind === 'model')
    return scorer.criteria.map((name, index) => ({ name, weight: 1, value: valueOf(entrant, index) }));
  if (scorer.kind !== 'ballots') return [];
  return scorer.criteria.map((name, criterion) => {
    const marks = marksFor(scorer, seed, criterion);
    if (marks.length === 0) throw unscorable(entrant, `nobody marked it on ${name}`);
    return { name, weight: 1, value: marks.reduce((sum, mark) => sum + mark, 0) / marks.length };
  });
}

export function marksFor(
  { votes }: Extract<Scorer, { kind: 'ballots' }>,
  seed: number,
  criterion: number,
): number[] {
  return votes.flatMap((vote) => vote[seed]?.[criterion] ?? []);
}

/** Rounded on the scale of the weights, since terms that cancel leave noise that is large beside their sum. */
export function weightedSum(terms: Term[]): number {
  const scale = terms.reduce((sum, { weight }) => sum + Math.abs(weight), 0);
  const total = terms.reduce((sum, { weight, value }) => sum + weight * value, 0);
  const decimals = SIGNIFICANT_DIGITS - Math.ceil(Math.log10(scale || 1));
  return Number(total.toFixed(Math.min(100, Math.max(0, decimals)))) + 0;
}

/** Results that are equal on paper must tie. Adding zero turns -0 into 0. */
export function withoutNoise(value: number, digits = SIGNIFICANT_DIGITS): number {
  return Number(value.toPrecision(digits)) + 0;
}

function valueOf(entrant: Entrant, index: number): number {
  const value = entrant.values[index];
  if (value === undefined) throw unscorable(entrant, 'a value is missing');
  return value;
}

function provenanceOf(scorer: Scorer, { row }: Entrant): string {
  if (scorer.kind === 'ballots') return counted(scorer.votes.length, 'ballot');
  if (scorer.kind === 'model') return 'scored by a model';
  if (scorer.kind === 'discovery') return `discovery ${scorer.by}, target ${row}`;
  return `${{ given: 'given score', rice: 'RICE', weighted: 'weighted sum' }[scorer.kind]}, row ${row}`;
}

export function unscorable({ name, row }: Entrant, why: string): Refusal {
  return new Refusal(`"${excerpt(name, 80)}" (row ${row}) can't be scored: ${why}.`);
}
