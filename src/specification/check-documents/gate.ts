import { isolated } from '../../adapters/process/isolated.js';
import { threeDigits } from '../../text/phrases.js';
import { judgeCriterion, type Judgement } from './criterion.js';
import { flatten, outline, type Part } from './outline.js';
import { readDocument } from './reader.js';
import { isPlaceholder, type SectionKind, sectionKind } from './sections.js';
import { isNumericTarget } from './target.js';
import { QUESTIONS, UNPLACED } from './topics.js';

export interface Finding {
  code:
    | 'no_metric'
    | 'no_non_goal'
    | 'no_expected'
    | 'no_steps'
    | 'no_criteria'
    | 'untestable_criterion'
    | 'story_without_criteria'
    | 'adr_without_bounds'
    | 'decision_without_reason'
    | `model_${'contradiction' | 'untestable' | 'gap'}`
    | 'no_cold_read';
  /** Plain text that may quote the document, so it needs escaping like anything people wrote. */
  message: string;
  id?: string;
  line?: number;
}

interface Line {
  text: string;
  line: number;
}

export interface GateResult {
  /** Warnings alone leave it true. */
  ok: boolean;
  failures: Finding[];
  warnings: Finding[];
  criteria: ({ id: string; text: string; line: number } & Judgement)[];
  stories: Line[];
  questions: Line[];
  /** Sections, fields and paragraphs that fit nowhere. */
  unplaced: Line[];
}

const NO_CRITERIA: Finding = {
  code: 'no_criteria',
  message:
    'The PRD has no acceptance criteria. List some under a heading of that name, or write them as Given/When/Then.',
};
const NO_EXPECTED: Finding = {
  code: 'no_expected',
  message: 'The fix does not say what should happen. Add that under “Expected Behaviour”.',
};
const NO_STEPS: Finding = {
  code: 'no_steps',
  message: 'The fix has no steps that reproduce the bug. List them under “Steps to Reproduce”.',
};
const MAX_QUOTED_CHARS = 80;
const TARGET_COLUMN =
  /target|goal|threshold|objective|desired|expected|success|after|\baim|cible|objectif|ziel|objetivo|\bmeta\b|目[标標]|цель/i;
const CONTEXT_COLUMN =
  /^(?:#|no\.?|id|ref)$|current|baseline|today|before|\bnow\b|how|measured|method|source|owner|date|deadline|when|time(?:line|frame)|priority|notes?/i;
const AIM =
  /\b(?:target|goal|aim|to|by|under|below|above|over|within|least|most|than|reach\w*|should|must|will|want)\b|[<>≤≥→]/i;
const CHANGE =
  /\b(?:halve|double|reach|(?:cut|reduce|increase|raise|lower|grow|improve|decrease|keep)\b.{1,80}?\b(?:by|to|under|below|above)(?= \W?\d| half| zero)) \S+(?: \S+)?/i;
/** A bound, a share or a rate, unlike a count of things to build. */
const LEVEL = /[<>≤≥]=? ?[$€£]?\d|\d ?%|\d (?:\p{L}+ ){1,2}(?:a|per) (?:day|week|month|quarter|year)\b/u;
const REASON =
  /\b(?:because|since|so that|so (?:we|it|the|there|no)|due to|owing to|given that|in order to|as (?:it|this|they|we)|reasons?|rationale|why|thanks to|to (?:avoid|keep|reduce|save|prevent|ensure|allow|meet|minimi[sz]e)|(?:which|this|it|that) (?:already|avoids|keeps|reduces|saves|lets|allows|gives|means|makes|ensures)|parce que|weil|porque)\b|因为|ため|потому что/i;

export function checkDocuments(documents: {
  prd: string;
  adr?: string | undefined;
  name?: string;
}): GateResult {
  const {
    parts: prd,
    stories,
    passages,
    unread,
    isFix,
    ...reading
  } = readDocument(documents.prd, documents.name);
  const criteria = reading.criteria.map(({ id, text, line }) => ({
    id,
    text,
    line,
    ...judgeCriterion(text),
  }));
  const on = (topic: string): Line[] => passages.filter((passage) => passage.topic === topic);
  const lacks = (topic: string, finding: Finding): Finding[] =>
    isFix && on(topic).length === 0 ? [finding] : [];
  const failures = isFix ? lacks('fix.expected', NO_EXPECTED) : [...checkMetrics(prd), ...checkNonGoals(prd)];
  const warnings: Finding[] = [
    ...criteria
      .filter(({ testable }) => testable === false)
      .map(({ id, text, line, reason }): Finding => ({
        code: 'untestable_criterion',
        message: `${id} (${quote(text)}) can't be tested. ${reason}`,
        id,
        line,
      })),
    ...stories
      .filter(({ hasCriteria, isImplied }) => !hasCriteria && !isImplied)
      .map(({ id, title, line }): Finding => ({
        code: 'story_without_criteria',
        message: `The story ${quote(title)} has no acceptance criteria.`,
        ...(id && { id }),
        line,
      })),
    ...lacks('fix.steps', NO_STEPS),
    ...(!isFix && criteria.length === 0 && stories.every(({ isImplied }) => isImplied) ? [NO_CRITERIA] : []),
    ...(documents.adr === undefined || isFix ? [] : checkAdr(outline(documents.adr))),
  ];
  return {
    ok: failures.length === 0,
    failures,
    warnings,
    criteria: [...[...on('fix.expected'), ...on('fix.unchanged')].map(asCriterion), ...criteria],
    stories: inLineOrder(stories),
    questions: inLineOrder(on(QUESTIONS)),
    unplaced: inLineOrder([...unread, ...on(UNPLACED)]),
  };
}

/** A fix's outcomes are tested by its steps, so their wording alone can't fail them. */
function asCriterion({ text: whole, line }: Line, index: number): GateResult['criteria'][number] {
  const [lead = '', id = `AC-${threeDigits(index + 1)}`] = /^(AC-\d+): /.exec(whole) ?? [];
  const text = whole.slice(lead.length);
  return { id, text, line, ...judgeCriterion(text), testable: true, reason: 'The reproduction tests it.' };
}

function inLineOrder(all: Line[]): Line[] {
  return all.map(({ text, line }) => ({ text, line })).toSorted((a, b) => a.line - b.line);
}

/** Whether a goal sets a figure to reach, and doesn't only hold a number. */
export const isMeasuredGoal = (text: string): boolean =>
  statesTarget(LEVEL.test(text) ? text : (CHANGE.exec(text)?.[0] ?? ''));

export function checkMetrics(prd: Part[]): Finding[] {
  const metrics = sections(prd, 'metrics');
  const tables = flatten(prd).filter(
    ({ cells }) =>
      cells?.some(({ column }) => /\b(?:metric|kpi)s?\b/i.test(column)) &&
      cells.some(({ column }) => /target/i.test(column)),
  );
  const stated = metrics.flatMap((section) =>
    content(section, ['questions', 'non_goals', 'other', 'stories', 'criteria']),
  );
  if ([...stated, ...tables].some(holdsTarget)) return [];
  // With no section for metrics, or only a reviewer's ticks under that name, a goal that sets a figure to reach is one.
  const hasOwn = metrics.length > 0 && !(stated.length > 0 && stated.every(({ checkbox }) => checkbox));
  const goals = hasOwn ? [] : sections(prd, 'goals').flatMap((section) => content(section));
  if (goals.some(({ text }) => isMeasuredGoal(text))) return [];
  const message = metrics[0]
    ? 'No success metric has a numeric target.'
    : 'The PRD has no success metrics. Add one with a numeric target.';
  return [{ code: 'no_metric', message, ...atLineOf(metrics[0]) }];
}

function holdsTarget({ cells, text }: Part): boolean {
  if (!cells) return statesTarget(text);
  const candidates = cells.filter(
    ({ column }) => !CONTEXT_COLUMN.test(column) || /^target(?! date)/i.test(column),
  );
  const named = candidates.filter(({ column }) => /target/i.test(column));
  const targets =
    named.length > 0
      ? named
      : candidates.filter(({ column }, index) => index > 0 && TARGET_COLUMN.test(column));
  return (targets.length > 0 ? targets : candidates).some(
    (cell) => !isPlaceholder(cell.text) && isNumericTarget(cell.text),
  );
}

/** Today's figure isn't a target, and nor is a figure beside a target that is still to be decided. */
function statesTarget(text: string): boolean {
  if (isPlaceholder(text)) return false;
  const labelled = /\btarget ?[:=] ?([^;|]*)/i.exec(text)?.[1];
  if (labelled !== undefined) return !isPlaceholder(labelled) && isNumericTarget(labelled);
  if (
    /\b(?:tb[dac]|to be (?:decided|determined))\b/i.test(
      text.replace(/\b(?:baseline|current(?:ly)?):? tb[dac]/gi, ''),
    )
  )
    return false;
  return text
    .replace(/\((?:current|today|baseline|now)[^()]*\)/gi, '')
    .split(/[.;] /)
    .some(
      (sentence) =>
        isNumericTarget(sentence) &&
        (AIM.test(sentence) ||
          !/\b(?:current(?:ly)?|today|baseline|right now|at present|last (?:year|quarter|month))\b/i.test(
            sentence,
          )),
    );
}

function checkNonGoals(prd: Part[]): Finding[] {
  if (states(prd, 'non_goals')) return [];
  const message = 'The PRD has no non-goal. Name one thing that this work leaves out.';
  return [{ code: 'no_non_goal', message, ...atLineOf(sections(prd, 'non_goals')[0]) }];
}

function checkAdr(adr: Part[]): Finding[] {
  const findings: Finding[] = [];
  if (!states(adr, 'non_goals') && !states(adr, 'constraints')) {
    findings.push({ code: 'adr_without_bounds', message: 'The ADR has no non-goals or constraints.' });
  }
  const decisions = sections(adr, 'decision');
  const explained = decisions
    .flatMap((section) => content(section, ['reason', 'questions', 'options']))
    .some(({ text }) => givesReason(text));
  if (!explained && !states(adr, 'reason')) {
    const message = decisions[0]
      ? "The ADR's decision gives no reason."
      : 'The ADR records no decision, and no reason for one.';
    findings.push({ code: 'decision_without_reason', message, ...atLineOf(decisions[0]) });
  }
  return findings;
}

export function givesReason(text: string): boolean {
  const marker = REASON.exec(text);
  if (!marker || /\b(?:no|without(?: a)?) (?:reason|rationale)\b/i.test(text)) return false;
  return !isPlaceholder(text.slice(marker.index + marker[0].length));
}

function states(document: Part[], kind: SectionKind): boolean {
  const inColumn = flatten(document).some(({ cells }) =>
    cells?.some(({ column, text }) => sectionKind(column, 'exact') === kind && !isPlaceholder(text)),
  );
  return (
    inColumn ||
    sections(document, kind).some((section) =>
      content(section).some(
        ({ type, text }) => type !== 'heading' && !text.endsWith(':') && !isPlaceholder(text),
      ),
    )
  );
}

/** Where a section such as "Goals and Non-Goals" has a part of the same kind, only that part counts. */
function sections(parts: Part[], kind: SectionKind): Part[] {
  return parts.flatMap((part) => {
    if (part.kind === 'questions') return [];
    const inner = sections(part.children, kind);
    if (part.kind !== kind) return inner;
    return inner.length > 0 && sectionKind(part.text, 'exact') !== kind ? inner : [part, ...inner];
  });
}

/** What a section says, without the sections of another kind inside it: all of them, or those listed. */
function content(section: Part, except?: SectionKind[]): Part[] {
  return section.children.flatMap((part) => {
    // Under Non-Goals, a bullet "Metrics: we won't collect any" is a non-goal.
    const isEntry = part.type === 'item' && part.kind === 'metrics';
    if (!part.kind || isEntry) return [part, ...content(part, except)];
    return except && !except.includes(part.kind) ? content(part, except) : [];
  });
}

function atLineOf(part: Part | undefined): { line?: number } {
  return part ? { line: part.line } : {};
}

function quote(text: string): string {
  const chars = Array.from(text);
  return `"${chars.length > MAX_QUOTED_CHARS ? `${chars.slice(0, MAX_QUOTED_CHARS).join('')}…` : text}"`;
}

export const checkDocumentsIsolated = isolated(import.meta.url, checkDocuments, {
  doing: ({ name }) => `Checking ${name ?? 'the PRD'}`,
  advice: 'Put pasted data and logs in a code block.',
  seconds: 60,
  isSmall: ({ prd, adr = '' }) => prd.length + adr.length <= 20_000,
});
