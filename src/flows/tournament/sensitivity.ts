import type { Analysis, Field } from '../../../schemas/tournament.js';
import { playBracket } from './bracket.js';
import { scoreTerms, type Term, weightedSum, withoutNoise } from './score.js';

/** Values closer than this differ only by float noise. */
const SAME = 1e-12;

interface Crossing {
  index: number;
  column: string;
  from: number;
  change: number;
  direction: number;
}

/**
 * The smallest change of one weight that changes the winner. A score is linear in each weight, so a rival draws
 * level after a change of exactly its deficit over its edge in that column. A re-run just past that point confirms it.
 */
export function smallestFlip({ entrants, scorer }: Field, winnerSeed: number): Analysis['flip'] {
  const table = entrants.map((entrant, seed) => scoreTerms(scorer, entrant, seed));
  const best = table[winnerSeed] ?? [];
  const deficits = table.map((terms) =>
    Math.max(
      0,
      terms.reduce((sum, { weight, value }, index) => sum + weight * ((best[index]?.value ?? 0) - value), 0),
    ),
  );
  const crossings = best.flatMap(({ name, weight, value }, index) =>
    [1, -1].map((direction): Crossing => {
      const distances = table.map((terms, seed) => {
        const edge = direction * ((terms[index]?.value ?? value) - value);
        return edge > SAME ? (deficits[seed] ?? 0) / edge : Infinity;
      });
      return { index, column: name, from: weight, direction, change: Math.min(...distances) };
    }),
  );
  const largest = Math.max(...best.map(({ weight }) => Math.abs(weight)));
  const step = 10 ** (Math.floor(Math.log10(largest)) - 2);
  const reachable = crossings.filter(({ change }) => Number.isFinite(change));
  for (const { index, column, from, change, direction } of reachable.sort((a, b) => a.change - b.change)) {
    const threshold = weightedSum([
      { name: column, weight: from, value: 1 },
      { name: column, weight: change, value: direction },
    ]);
    const past = withoutNoise(
      direction * (Math.floor(withoutNoise((direction * threshold) / step, 9)) + 1) * step,
    );
    // A higher mark is always better, so that weight stops at zero.
    const to = 'criteria' in scorer ? Math.max(0, past) : past;
    if ('criteria' in scorer && threshold < 0) continue;
    const seed = rerun(table, index, to);
    const rival = entrants[seed];
    if (rival && seed !== winnerSeed) return { column, from, threshold, to, winner: rival.name };
  }
  return null;
}

function rerun(table: Term[][], index: number, weight: number): number {
  const scores = table.map((terms) =>
    weightedSum(terms.map((term, at) => (at === index ? { ...term, weight } : term))),
  );
  const candidates = scores.map((score, seed) => ({ candidate: String(seed), seed, score }));
  return playBracket({ candidates, scores, provenance: [] }).winner.seed;
}
