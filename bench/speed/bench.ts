import type { Contender, Kind } from './contender.js';
import type { Round } from './load.js';

export interface Plan {
  rounds: number;
  /** In a round. */
  interviews: number;
  stored: number;
  memoryTurns: number;
  calmSeconds: number;
  /** Conversations on each side of the comparison of a late turn with an early one. */
  longInterviews: number;
}

export interface Row {
  figure: string;
  result: string;
  target?: string;
  met?: boolean;
}

export interface Bench {
  plan: Plan;
  /** Runs `work` with fresh contenders, and stops them. */
  using: <Result>(kinds: Kind[], work: (contenders: Contender[]) => Promise<Result>) => Promise<Result>;
  report: (row: Row) => void;
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}
export const median = (values: number[]) => quantile(values, 0.5);
export const medianOf = (rounds: Round[], field: Exclude<keyof Round, 'turnMs'>) =>
  median(rounds.map((round) => round[field]));
export const show = (value: number, digits = 0) =>
  value.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits });

/** After one round each to warm up, the contenders take turns, so that a busy spell falls on all of them. */
export async function alternate<Result>(
  contenders: Contender[],
  rounds: number,
  play: (contender: Contender) => Promise<Result>,
): Promise<Result[][]> {
  const results = contenders.map((): Result[] => []);
  for (let round = 0; round <= rounds; round += 1) {
    for (const [index, contender] of contenders.entries()) {
      const result = await play(contender);
      if (round > 0) results[index]?.push(result);
    }
  }
  return results;
}
