import type { Attachment } from '../../../schemas/effect.js';
import type { Analysis, Field, Outcome, Scorer, Standing } from '../../../schemas/tournament.js';
import { capped, counted, excerpt, listed } from '../../text/phrases.js';
import { RICE } from './columns.js';
import { scoreTerms, type Term } from './score.js';

const NAMES_SHOWN = 3;
const FIGURES_SHOWN = 12;
const short = (name: string): string => excerpt(name, 60);

const DECIMALS = new Intl.NumberFormat('en', { maximumFractionDigits: 3 });
const SMALL = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** Three decimals, or more where that would show a difference as zero. */
export function formatPoints(points: number): string {
  return (Math.abs(points) < 0.01 ? SMALL : DECIMALS).format(points);
}

export function describeScorer(scorer: Scorer): string {
  switch (scorer.kind) {
    case 'given':
      return 'the score in the file';
    case 'rice':
      return 'RICE (reach × impact × confidence ÷ effort)';
    case 'weighted':
      return `a weighted sum (${scorer.columns.map(({ name, weight }) => `${short(name)}=${weight}`).join(', ')}), each column scaled from 0 to 1`;
    case 'discovery':
      return `the discovery ${scorer.by}`;
    case 'ballots':
      return `the mean of ${counted(scorer.votes.length, 'ballot')} on ${listed(scorer.criteria)}`;
    case 'model':
      return `a language model's marks from 1 to 5 on ${listed(scorer.criteria)}`;
  }
}

type Figure = Pick<Term, 'name' | 'value'>;

/** What a candidate's score was made of: its marks on each criterion, or its cells in the columns that count. */
export function figuresOf({ scorer, entrants }: Field, seed: number): Figure[] {
  const entrant = entrants[seed];
  if (!entrant) return [];
  // A lone mark is the score itself.
  if ('criteria' in scorer) return scorer.criteria.length > 1 ? scoreTerms(scorer, entrant, seed) : [];
  const columns = scorer.kind === 'weighted' ? scorer.columns.map(({ name }) => name) : [];
  const names = scorer.kind === 'rice' ? RICE : columns;
  return names.map((name, index) => ({ name, value: entrant.values[index] ?? 0 }));
}

export function describeFigures(figures: Figure[]): string {
  const each = figures.map(({ name, value }) => `${excerpt(name, 40)} ${formatPoints(value)}`);
  return capped(each, FIGURES_SHOWN).join(', ');
}

/** The analysis as plain sentences. They quote people's text, so escape them. */
export function findings({ analysis, winner_result }: Outcome, scorer: Scorer): string[] {
  const splits = analysis.splits
    .slice(0, NAMES_SHOWN)
    .map(
      ({ candidate, criterion, low, high }) =>
        `Voters split on ${short(candidate)}: its marks for ${short(criterion)} run from ${low} to ${high}.`,
    );
  const more = analysis.splits.length - splits.length;
  if (more > 0) splits.push(`They split in ${counted(more, 'more place')}.`);
  return [
    lead(analysis, short(winner_result.winner), winner_result.score),
    ...splits,
    ...flip(analysis, scorer),
  ];
}

function lead({ margin, tiedWith }: Analysis, winner: string, score: number): string {
  if (!margin) return `${winner} is the only candidate.`;
  if (tiedWith.length === 0)
    return `${winner} leads ${short(margin.over)} by a margin of ${formatPoints(margin.points)}.`;
  const names = [winner, ...tiedWith.slice(0, NAMES_SHOWN).map(short)];
  if (tiedWith.length > NAMES_SHOWN) names.push(counted(tiedWith.length - NAMES_SHOWN, 'other'));
  return `It's a tie: ${listed(names)} each score ${formatPoints(score)}. ${winner} takes the bracket only because it is listed first.`;
}

function flip({ flip: found, margin, tiedWith }: Analysis, scorer: Scorer): string[] {
  const weighed = scorer.kind === 'weighted' || ('criteria' in scorer && scorer.criteria.length > 1);
  if (!margin || !weighed) return [];
  if (!found) return tiedWith.length > 0 ? [] : ['No change of a single weight would change the winner.'];
  const { column, from, to, threshold, winner } = found;
  return [
    `${short(winner)} would win if the weight of ${short(column)} went from ${from} to ${to} (it turns at ${formatPoints(threshold)}). No other weight does it with a smaller change.`,
  ];
}

/** A text that a spreadsheet would run as a formula gets a leading apostrophe. */
const quoted = (text: string): string => `"${text.replace(/^(?=[=+\-@\t\r])/, "'").replaceAll('"', '""')}"`;

/** `figures` are in the order of `standings`. No file where a score has no parts. */
export function figuresFile(standings: Standing[], figures: Figure[][]): Attachment[] {
  const names = figures[0]?.map(({ name }) => quoted(name)) ?? [];
  const rows = standings.map(({ candidate }, index) =>
    [quoted(candidate), ...(figures[index] ?? []).map(({ value }) => value)].join(','),
  );
  const content = [['name', ...names].join(','), ...rows, ''].join('\n');
  return names.length > 0 ? [{ name: 'figures.csv', content }] : [];
}

export function standingsCsv(standings: Standing[]): string {
  const reasons = standings.some(({ reason }) => reason);
  const rows = standings.map(({ rank, candidate, score, reason }) =>
    [rank, quoted(candidate), score, ...(reasons ? [quoted(reason ?? '')] : [])].join(','),
  );
  return [`rank,name,score${reasons ? ',reason' : ''}`, ...rows, ''].join('\n');
}
