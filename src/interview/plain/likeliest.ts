/**
 * Suggests a section for a line, with weights that `npm run train` learns from training/sections.jsonl. A person always
 * has the last word.
 */
import type { Section } from '../../../schemas/spec.js';
import { LINES, SECTIONS } from './labels.js';
import { classifierOf } from './regression.js';
import weights from './section-weights.json' with { type: 'json' };
import { sortMessage } from './sorting.js';

type Line = (typeof LINES)[number];
type Learnt = (typeof SECTIONS)[number];
type Odds = Record<Line, number>;

/** The sections that a person can sort a message into. */
export const SORTABLE: Section[] = [...SECTIONS, 'question'];

/** A section stands out at this probability. */
const LIKELY = 0.5;
/** A line is misfiled, or its section chosen for a sorter, at this probability. */
export const SURE = 0.75;

/** Below this, a further answer to a question that has one is more likely about something else. */
export const FITS = 0.3;
/** By this much the question on screen must fit better, for a crossed reply to be in doubt. */
export const LEAD = 0.15;

export const REQUIREMENTS: Learnt[] = ['story', 'criterion', 'quality', 'edge_case', 'integration'];
const EXCLUSION: Learnt[] = ['non_goal'];

/**
 * Where else a line of each section may belong, if that is more than an exclusion. Sections in one list are near each
 * other, so their probabilities add up. Any other move is too often a matter of taste.
 */
const MOVES: Partial<Record<Section, Learnt[][]>> = {
  problem: [EXCLUSION, REQUIREMENTS],
  metric: [EXCLUSION, REQUIREMENTS],
  user: [EXCLUSION, REQUIREMENTS],
  non_goal: [REQUIREMENTS],
  decision: [EXCLUSION, ['alternative', 'drawback']],
  reason: [EXCLUSION, ['alternative', 'drawback']],
  // These may speak of an exclusion without being one.
  name: [],
  question: [],
  objection: [],
  dissent: [],
};

const oddsOf = classifierOf(LINES, weights);

const likeliestOf = (sections: readonly Learnt[], odds: Odds): Learnt =>
  sections.reduce((best, each) => (odds[each] > odds[best] ? each : best));

/** `talk` for a message that states nothing by itself, and nothing when no section stands out. */
export function likeliestSection(text: string, likely = LIKELY): Section | 'talk' | undefined {
  const { kind } = sortMessage(text);
  if (kind === 'undecided') return 'question';
  if (kind !== 'answer') return kind === 'correct' ? undefined : 'talk';
  const odds = oddsOf(text);
  const best = likeliestOf(SECTIONS, odds);
  return odds[best] >= likely ? best : undefined;
}

/** `betterSection` for given probabilities, so that cross-validation tries the same rule. */
export function moveFor(odds: Odds, filedUnder: Section, sure = SURE): Section | undefined {
  const near = (MOVES[filedUnder] ?? [EXCLUSION]).find(
    (sections) => sections.reduce((sum, each) => sum + odds[each], 0) >= sure,
  );
  return near && likeliestOf(near, odds);
}

/** Another section for a line, only when it surely doesn't belong where it is filed. */
export function betterSection(text: string, filedUnder: Section, sure?: number): Section | undefined {
  return moveFor(oddsOf(text), filedUnder, sure);
}

/** How likely a line is to belong in a section. Nothing for a section that has no examples. */
export function oddsUnder(text: string, section: Section): number | undefined {
  const learnt = SECTIONS.find((each) => each === section);
  return learnt && oddsOf(text)[learnt];
}

/** As `oddsUnder`, but counting the sections near it, and lines that mean whatever their question makes them mean. */
export function fitUnder(text: string, section: Section): number | undefined {
  const learnt = SECTIONS.find((each) => each === section);
  if (!learnt) return undefined;
  const odds = oddsOf(text);
  const near = REQUIREMENTS.includes(learnt) ? REQUIREMENTS : [learnt];
  return near.reduce((sum, each) => sum + odds[each], odds.bare);
}

/** Whether a line surely belongs in one section and not in another: by itself, or with the sections near it. */
export function belongsRather(text: string, section: Section, other: Section): boolean {
  const odds = oddsUnder(text, section) ?? 0;
  if (section === other || odds < LEAD) return false;
  return odds >= SURE || ((fitUnder(text, section) ?? 0) >= SURE && (fitUnder(text, other) ?? 0) < FITS);
}
