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

type Cells = NonNullable<Passage['cells']>;

const wordsIn = (cell: Cells[number] | undefined): string =>
  ownWords(cell?.text.replaceAll('\u2028', ' ') ?? '');

/** The spec numbers its own lines. */
const isNumbering = ({ column, text }: Cells[number]): boolean =>
  /^(?:id|#|no\.?)$/i.test(column) || `${text} `.replace(ID, '') === '';

/** A row's other values, each with its column's name, without which a figure means nothing. */
function withCells(text: string, cells: Cells = []): string {
  const values = cells
    .filter((cell) => !isNumbering(cell) && wordsIn(cell) !== '')
    .map((cell) => (cell.column ? `${cell.column}: ${wordsIn(cell)}` : wordsIn(cell)));
  return text && values.length > 0 ? `${text} (${values.join('; ')})` : text;
}

function metricOf(cells: Cells): string {
  const under = (name: RegExp, among = cells) =>
    among.find((cell) => name.test(cell.column) && wordsIn(cell));
  const name = under(/^(?:success )?(?:metric|kpi|measure|indicator|name)s?$/i) ?? cells[0];
  const current = under(/current|baseline|today|now|before/i);
  const target = under(/target|after/i) ?? under(/goal/i, cells.slice(1));
  const source = under(/how|source|method|measure(?:d|ment)/i);
  const used = target ? [name, current, target, source] : [name];
  const what = withCells(
    wordsIn(name),
    cells.filter((cell) => !used.includes(cell)),
  );
  if (!what || !target) return what;
  // In a typed form, a semicolon ends a field.
  return typedForm({
    what: what.replaceAll('; ', ', '),
    now: wordsIn(current),
    target: wordsIn(target),
    measured: wordsIn(source),
  });
}

function passageOf(passage: Passage): Brief['passages'][number] {
  const { topic, text } = passage;
  if (!passage.cells) return { topic, text: ownWords(text) };
  const cells = passage.cells.filter((cell) => !isNumbering(cell));
  if (topic === 'purpose.success' || topic === GOALS)
    return { topic: 'purpose.success', text: metricOf(cells) };
  const lead = cells.find((cell) => !/^(?:priority|status|owner)$/i.test(cell.column) && wordsIn(cell));
  return {
    topic,
    text: withCells(
      wordsIn(lead),
      cells.filter((cell) => cell !== lead),
    ),
  };
}

/** In the document's order, with the criteria last: one passage for each story's, a line each. */
function passagesOf({ passages: others, stories, criteria }: Reading): Brief['passages'] {
  const told = stories.map((story) => {
    const { who, why = '' } = story.fields;
    const can = withCells(ownWords(story.text), story.beside);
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
  for (const { text, story, beside } of criteria)
    // A story that is only assumed takes its criteria with it.
    if (!story || places.has(story))
      add({ topic: 'criteria', text: withCells(ownWords(text), beside), story: places.get(story) });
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
