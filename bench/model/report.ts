import type { Invention } from './measure.js';
import type { Outcome } from './play.js';

type Sum = (of: (outcome: Outcome) => number) => number;

const invented = (kind: Invention['kind']) => (sum: Sum) =>
  sum(({ inventions }) => inventions.filter((invention) => invention.kind === kind).length);

function factsFound(sum: Sum): string {
  const all = sum(({ facts }) => facts);
  const found = all - sum(({ missing }) => missing.length);
  return `${found}/${all} ${Math.round((100 * found) / all)}%`;
}

const COLUMNS: [title: string, cell: (sum: Sum) => string | number][] = [
  ['Turns', (sum) => sum(({ turns }) => turns)],
  ['Facts found', factsFound],
  ['Invented figures', invented('figure')],
  ['Invented statements', invented('statement')],
  ['Fallbacks', (sum) => sum(({ fallbacks }) => fallbacks)],
  ['Trimmed', (sum) => sum(({ trimmed }) => trimmed)],
  ['Calls', (sum) => sum(({ calls }) => calls)],
  ['Errors', (sum) => sum(({ errors }) => errors)],
  ['Tokens in', (sum) => sum(({ tokensIn }) => tokensIn)],
  ['Tokens out', (sum) => sum(({ tokensOut }) => tokensOut)],
];
const NAME_WIDTH = 12;

export const HEADER: string = ['Team'.padEnd(NAME_WIDTH), ...COLUMNS.map(([title]) => title)].join('  ');

/** A line of the table: one team's outcome, or the sum of several. */
export function row(name: string, outcomes: Outcome[]): string {
  const sum: Sum = (of) => outcomes.reduce((total, outcome) => total + of(outcome), 0);
  const cells = COLUMNS.map(([title, cell]) => String(cell(sum)).padStart(title.length));
  return [name.padEnd(NAME_WIDTH), ...cells].join('  ');
}

/** What stands behind a team's figures, so that a reader can judge each case. */
export function findings(name: string, { fault, missing, inventions }: Outcome): string[] {
  return [
    ...(fault ? [`did not end properly: ${fault}`] : []),
    ...missing.map((fact) => `missing: ${fact}`),
    ...inventions.map(({ kind, unsaid, text }) => `invented ${kind} (${unsaid.join(', ')}): ${text}`),
  ].map((line) => `  ${name}: ${line}`);
}
