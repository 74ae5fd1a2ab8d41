import { stripVTControlCharacters } from 'node:util';
import type { Brief } from '../../../../schemas/import.js';
import { decodeText } from '../../../adapters/files/read.js';
import { isolated } from '../../../adapters/process/isolated.js';
import { typedForm } from '../../../interview/plain/forms.js';
import { checkMetrics, isMeasuredGoal } from '../../../specification/check-documents/gate.js';
import { type Passage, readDocument, type Reading } from '../../../specification/check-documents/reader.js';
import { isPlaceholder } from '../../../specification/check-documents/sections.js';
import { isNumericTarget } from '../../../specification/check-documents/target.js';
import { GOALS, STORIES, UNPLACED } from '../../../specification/check-documents/topics.js';
import { Refusal } from '../../../refusal.js';

const MAX_KILOBYTES = 200;
const MAX_PASSAGES = 300;

const ID =
  /^(?:\[[ xX]?\] )?(?:(?:US|AC|NG|G|N?FR|RN?F|SC|C[ES](?=-\d{3})|REQ|R)(?:-[A-Z]{1,8})?[-_ ]?\d{1,4}(?:\.\d+|[a-z])?|(?:user )?story ?#?\d{1,3})(?:[:.)]| [-–—])? /i;
const ASSUMED = /\((?:an )?assumption\b|\(assumed\)|^assumption:/i;
/** What our own PRD has in place of goals. */
const NO_GOALS =
  /^To (?:deliver the user stories|meet the success metrics)(?: and meet the success metrics)?\.$/;

function withoutLastSentence(text: string): string {
  const words = text.trimEnd();
  return words.slice(0, Math.max(...['. ', '! ', '? '].map((stop) => words.lastIndexOf(stop))) + 1);
}

/** The team's words, without an id, or a sentence that is marked as nobody's. */
function ownWords(text: string): string {
  const own = text
    .split(/\(Assumption: (?:[^()]|\([^()]*\))*\)/)
    .map((piece, index, all) => (index < all.length - 1 ? withoutLastSentence(piece) : piece))
    .join('')
    .trim();
  return ASSUMED.test(own) || NO_GOALS.test(own) || isPlaceholder(own) ? '' : own.replace(ID, '');
}

function cellOf({ cells = [] }: Passage, column: RegExp): string {
  return ownWords(cells.find((cell) => column.test(cell.column))?.text ?? '');
}

function metricOf(row: Passage): string {
  const name =
    cellOf(row, /^(?:success )?(?:metric|kpi|measure|indicator|name)s?$/i) ||
    ownWords(row.cells?.[0]?.text ?? '');
  const current = cellOf(row, /current|baseline|today|now|before/i);
  const target =
    cellOf(row, /target|after/i) ||
    ownWords(row.cells?.slice(1).find(({ column }) => /goal/i.test(column))?.text ?? '');
  const source = cellOf(row, /how|source|method|measure(?:d|ment)/i);
  if (!name || !target)
    return row.cells?.some(({ column }) => /target/i.test(column)) ? name : ownWords(row.text);
  return typedForm({ what: name, now: current, target, measured: source });
}

function passageOf(passage: Passage): Brief['passages'][number] {
  const { topic, text } = passage;
  if (!passage.cells) return { topic, text: ownWords(text) };
  const cells = passage.cells.filter(({ column }) => !/^(?:id|#|no\.?|priority|status|owner)$/i.test(column));
  if (topic === 'purpose.success' || topic === GOALS)
    return { topic: 'purpose.success', text: metricOf({ ...passage, cells }) };
  const [first = '', ...rest] = cells.map((cell) => ownWords(cell.text.replaceAll('\u2028', ' ')));
  const others = topic === 'users.who' ? '' : rest.filter(Boolean).join(', ');
  return { topic, text: [first, others].filter(Boolean).join(': ') };
}

/** In the document's order, with the criteria last: one passage for each story's, a line each. */
function passagesOf({ passages: others, stories, criteria }: Reading): Brief['passages'] {
  const told = stories.map((story) => {
    const { who, why = '' } = story.fields;
    const can = ownWords(story.text);
    return { topic: STORIES, text: who ? typedForm({ who, can, why }) : can, line: story.line, from: story };
  });
  const inOrder = [
    ...others.map((each) => ({ ...passageOf(each), line: each.line, from: undefined })),
    ...told,
  ]
    .filter(({ text }) => text !== '')
    .toSorted((a, b) => a.line - b.line);
  const passages: Brief['passages'] = [];
  const places = new Map<unknown, number>();
  const add = (passage: Brief['passages'][number]): void => {
    const last = passages.at(-1);
    const joins = ['criteria', 'design.decision'].includes(passage.topic) && last?.topic === passage.topic;
    if (joins && last.story === passage.story) last.text += `\n${passage.text}`;
    else if (passage.text !== '') passages.push(passage);
  };
  for (const { topic, text, from } of inOrder) {
    if (from) places.set(from, passages.length);
    add({ topic, text });
  }
  for (const { text, story } of criteria)
    // A story that is only assumed takes its criteria with it.
    if (!story || places.has(story))
      add({ topic: 'criteria', text: ownWords(text), story: places.get(story) });
  return passages;
}

/** The spec gets a numeric target if `check` finds one, and not otherwise. */
function settleMetrics(passages: Brief['passages'], { parts }: Reading): void {
  const figures = passages.filter(({ topic, text }) => topic === 'purpose.success' && isNumericTarget(text));
  if (checkMetrics(parts).length > 0) for (const passage of figures) passage.topic = UNPLACED;
  else if (figures.length === 0)
    for (const passage of passages)
      if (passage.topic === GOALS && isMeasuredGoal(passage.text)) passage.topic = 'purpose.success';
}

/** Reads a brief or a PRD. Throws a `Refusal` for a file that is too large, isn't text, or says nothing. */
export function readBrief(bytes: Uint8Array, name: string): Brief {
  if (bytes.length > MAX_KILOBYTES * 1024)
    throw new Refusal(
      `${name} is over ${MAX_KILOBYTES} KB, the limit for a brief. Attach the part that matters.`,
    );
  const reading = readDocument(stripVTControlCharacters(decodeText(bytes, name)).normalize(), name);
  const passages = passagesOf(reading);
  if (passages.length === 0)
    throw new Refusal(
      `I found nothing for a spec in ${name}. Headings such as Problem, Users and Requirements help.`,
    );
  if (passages.length > MAX_PASSAGES)
    throw new Refusal(
      `${name} has over ${MAX_PASSAGES} statements, the limit for one spec. Attach the part that matters.`,
    );
  settleMetrics(passages, reading);
  if (reading.name) passages.push({ topic: 'name', text: reading.name });
  return { passages, ...(reading.isFix && { isFix: true }), unread: reading.unread.map(({ text }) => text) };
}

export const isBrief = ({ name }: { name: string }): boolean =>
  /\.(?:md|markdown|mdown|txt|feature)$/i.test(name);

export const readBriefIsolated = isolated(import.meta.url, readBrief, {
  doing: (_bytes, name) => `Reading ${name}`,
  advice: 'Attach the part that matters, without pasted data or logs.',
});
