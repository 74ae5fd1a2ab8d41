import type { Section, Spec } from '../../../schemas/spec.js';
import { labelOf, sectionNamed } from '../../specification/sections.js';
import { withBulkFenced } from '../../text/bulk.js';
import { isQuoted, quotedIn } from '../../text/quotation.js';
import { withTracesFenced } from '../../text/stack-trace.js';

const CODE = /(```[^]*?```|`[^`\n]+`)/;
const STRUCK = /(?<![\p{L}\p{N}~])~[^\s~](?:[^~\n]{0,2000}[^\s~])?~(?![\p{L}\p{N}~]) ?/gu;
const QUOTED_LINE = /^[ \t]*>+ ?(.*)\n?/gm;
const BULLET = /^(?:[-*+–]\s+|[•◦▪‣・●]\uFE0E?\s*|\(?(\d{1,2})[.):]\s+|[a-h]\)\s+)(?:\[[ xX]\] )?/;
const NESTED_BULLET = /^[◦▪]/;
const LABEL = /^([*_]?[\p{L} -]{2,20}?[*_]?)\s?:[*_]?(?:\s+|$)/u;
const GOAL_LABEL =
  /(^(?:[-*•] )?|[;,.] {1,3}|;)(?:(?:change|set) (?:the )?([\p{L} /-]{2,26}?) to |[*_]{0,2}(\p{L}[\p{L} /_-]{1,25}?)[*_]{0,2} ?[:=][*_]{0,2} {0,3})/gimu;
/** A line of dashes or the like, or an empty one. */
const RULE = /^[\s\p{P}=~]*$/u;
const GHERKIN_OPENING = /^given\b/i;
const GHERKIN_STEP = /^(?:when|then|and|but)\b/i;
const MAX_LEAD_IN_CHARS = 80;
/** A turn holds up its whole process, so any further lines stay with the last piece. */
const MAX_PIECES = 150;

/** The label of one of these holds for the lines below it too. */
const LISTS = new Set<Section>([
  'story',
  'criterion',
  'non_goal',
  'integration',
  'quality',
  'failure',
  'edge_case',
]);

/** A line of a message, with whatever is nested under it. */
export interface Piece {
  text: string;
  /** The line that introduces its list, such as "Only for admins:", without which it might say something else. */
  leadIn?: string | undefined;
  /** From a label, such as `non-goal:`. */
  section?: Section | undefined;
  /** Its number in a numbered list. */
  number?: number | undefined;
  /** Its author set it apart with a bullet, a label or a code block. */
  isMarked: boolean;
}

/** Its author gave it a bullet, a number or a section's label. */
function isItem(line: string): boolean {
  const words = line.trimStart();
  return BULLET.test(words) || sectionNamed(LABEL.exec(words)?.[1] ?? '') !== undefined;
}

/** A message without what is struck out, and without what is quoted from the bot's questions. */
export function spoken(message: string, questions: { text: string }[]): string {
  let asked: { text: string; holds: (quote: string) => boolean }[] | undefined;
  let quotedLines = 0;
  const unquoted = (line: string, words: string): string => {
    asked ??= questions.map(({ text }) => ({ text, holds: quotedIn(text) }));
    const isBots =
      (quotedLines += 1) <= MAX_PIECES &&
      asked.some(({ text, holds }) => holds(words) || isQuoted(text, words));
    return isBots ? '' : line.replace(/^[ \t]*>+ ?/, '');
  };
  const prose = (part: string, followsCode: boolean): string =>
    part
      .replace(STRUCK, '')
      .replace(QUOTED_LINE, (line, words: string, at: number) =>
        followsCode && at === 0 ? line : unquoted(line, words),
      );
  // Splitting on a pattern with one group puts the code at the odd places.
  return withTracesFenced(withBulkFenced(message.replace(/\r\n?/g, '\n'), isItem))
    .split(CODE)
    .map((part, index) => (index % 2 === 1 ? part : prose(part, index > 0)))
    .join('')
    .trim();
}

/** A code block is part of the line that it opens on. */
function linesOf(message: string): string[] {
  return (message.match(/(?:```[^]*?```|[^\n])+/g) ?? [])
    .map((line) => line.trimEnd())
    .filter((line) => !RULE.test(line));
}

/** A goal's values are short, so several may share a line: `clock=400MHz, area: 50k gates`. `change area to …` is a label too. */
function withLabelsApart(message: string): string {
  return message.replace(GOAL_LABEL, (whole, before: string, changed?: string, name?: string) => {
    const section = sectionNamed(changed ?? name ?? '', { kind: 'goal' });
    return section ? `${/^[;,.]/.test(before) ? '\n' : before}${labelOf(section)}: ` : whole;
  });
}

const indentOf = (line: string): number => line.length - line.trimStart().length;

/** Splits on lines, bullets and labels only. With `nests`, bullets belong to the plain line above them. */
export function piecesOf(typed: string, nests = false, spec: Pick<Spec, 'kind' | 'fix'> = {}): Piece[] {
  const lines = linesOf(spec.kind === 'goal' ? withLabelsApart(typed) : typed);
  const pieces: Piece[] = [];
  let heading: Pick<Piece, 'leadIn' | 'section'> = {};
  let top = { indent: 0, isBullet: false, isOpen: false };

  for (const [index, raw] of lines.entries()) {
    const line = raw.trimStart();
    const bullet = BULLET.exec(line);
    const last = top.isOpen ? pieces.at(-1) : undefined;
    const isNested =
      pieces.length >= MAX_PIECES ||
      indentOf(raw) > top.indent + 1 ||
      NESTED_BULLET.test(line) ||
      line.startsWith('```') ||
      (bullet !== null && !top.isBullet && (nests || last?.section === 'screen')) ||
      (GHERKIN_STEP.test(line) && GHERKIN_OPENING.test(last?.text ?? ''));
    if (last && isNested) {
      last.text += `\n${raw.slice(Math.min(top.indent, indentOf(raw)))}`;
      last.isMarked = true;
      continue;
    }

    const words = line.slice(bullet?.[0].length ?? 0);
    const label = LABEL.exec(words);
    const section = sectionNamed(label?.[1] ?? '', spec);
    const text = section ? words.slice(label?.[0].length) : words;
    if (!bullet && (top.isBullet || section)) heading = {};
    const opensList = !bullet && !nests && BULLET.test(lines[index + 1]?.trimStart() ?? '');
    top = { indent: indentOf(raw), isBullet: bullet !== null, isOpen: false };
    if (text === '') heading = { section };
    else if (opensList && !section && text.endsWith(':') && text.length <= MAX_LEAD_IN_CHARS)
      heading = { leadIn: text };
    else {
      const isMarked = bullet !== null || (section ?? heading.section) !== undefined || text.includes('```');
      const number = bullet?.[1] === undefined ? undefined : Number(bullet[1]);
      pieces.push({ ...heading, text, section: section ?? heading.section, number, isMarked });
      top.isOpen = true;
      if (!bullet && section && LISTS.has(section)) heading = { section };
    }
  }
  return pieces;
}
