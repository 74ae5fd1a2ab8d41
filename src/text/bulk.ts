import { isTrace } from './stack-trace.js';

const FENCED = /(```[^]*?```)/;
/** A very long line counts as several. */
const LINE_CHARS = 200;
const MIN_LINES = 15;
/** Up to these lengths a block is worth reading whole, as a schema or a stack trace is. */
const MAX_WHOLE_LINES = 40;
const MAX_WHOLE_TRACE_LINES = 120;
/** So many lines of prose in a row may stand within a log. */
const MAX_GAP = 3;
/** A line that touches the end of a log is its author's own sentence from this many words. */
const WORDS_IN_A_SENTENCE = 4;
const MOST = 0.6;
const MAX_NON_WORD_SHARE = 0.35;
const MIN_STAMP_DIGITS = 6;
const MIN_ALIKE = 3;
const OPENING_LINES = 3;
const MAX_SAMPLE_LINES = 8;

const WORD = /^[('*_]*[A-Za-z'-]*[)'*_.,;:!?]*$/;
/** As in "REQ-12 …" or "3.1.4 …". */
const ITEM_NUMBER = /^(?:[A-Z]{1,8}-?)?\d{1,4}(?:\.\d{1,2}){0,3}[.:)]?\s+(?=\p{L})/u;

const lengthOf = (lines: string[]): number =>
  lines.reduce((sum, line) => sum + Math.ceil(line.length / LINE_CHARS), 0);
const linesIn = (block: string): string[] =>
  block
    .slice(3, -3)
    .split('\n')
    .filter((line) => line.trim() !== '');

/** It opens with a time or the like, or much of it is not words. */
function isPrinted(line: string): boolean {
  const start = line.trim().slice(0, LINE_CHARS).replace(ITEM_NUMBER, '');
  const others = (start.match(/[!-~]+/g) ?? []).filter((token) => !WORD.test(token));
  return (
    start.slice(0, 20).replace(/\D/g, '').length >= MIN_STAMP_DIGITS ||
    others.join('').length > MAX_NON_WORD_SHARE * start.replace(/\s/g, '').length
  );
}

const withoutFigures = (line: string): string =>
  line
    .trim()
    .slice(0, LINE_CHARS)
    .replace(/[\da-f]*\d[\da-f]*/gi, '0');

/** Most lines open as several others do, or are punctuated as they are. */
function areAlike(lines: string[]): boolean {
  const shapes = lines.map(withoutFigures).map((line) => {
    const marks = line.replace(/[\p{L}\d\s]/gu, '').slice(0, 8);
    return [line.split(/\s/, 1).join('').slice(0, 12), ...(marks.length > 1 ? [` ${marks}`] : [])];
  });
  const counts = new Map<string, number>();
  for (const shape of shapes.flat()) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  const alike = shapes.filter((own) => own.some((shape) => (counts.get(shape) ?? 0) >= MIN_ALIKE));
  return alike.length >= MOST * lines.length;
}

/** Many lines, much alike, with little prose, or a few endless ones. */
function isBulk(lines: string[], printed = isPrinted): boolean {
  const length = lengthOf(lines);
  if (length < MIN_LINES || lengthOf(lines.filter(printed)) < MOST * length) return false;
  return lines.length < MIN_LINES ? length >= MIN_LINES * lines.length : areAlike(lines);
}

/** Too few words for a sentence, as in a header or an exit status. Words in other scripts can't be counted this way. */
const isScrap = (line: string): boolean =>
  /^[\t -~]+$/.test(line) &&
  line.trim() !== '' &&
  line.split(/\s+/).filter((token) => token !== '' && WORD.test(token)).length < WORDS_IN_A_SENTENCE;

function fenceBare(text: string, isItem: (line: string) => boolean): string {
  const printed = (line: string): boolean => !isItem(line) && isPrinted(line);
  const lines = text.split('\n');
  const runs: { from: number; to: number }[] = [];
  let gap = Infinity;
  for (const [at, line] of lines.entries()) {
    if (line.trim() === '') continue;
    const last = runs.at(-1);
    if (!printed(line)) gap += 1;
    else {
      if (last && gap <= MAX_GAP) last.to = at;
      else runs.push({ from: at, to: at });
      gap = 0;
    }
  }
  for (const [index, { from, to }] of runs.entries()) {
    const own = lines.slice(from, to + 1).filter((line) => line.trim() !== '');
    if (!isBulk(own, printed) || isTrace(own)) continue;
    lines[from] = `\`\`\`\n${lines[from]}`;
    const after = lines.slice(to + 1, runs[index + 1]?.from);
    const end = to + [...after, ''].findIndex((line) => isItem(line) || !isScrap(line));
    lines[end] = `${lines[end]}\n\`\`\``;
  }
  return lines.join('\n');
}

/** Makes each pasted log or dump a code block, so that it is one piece. `isItem` tells a line that its author listed. */
export function withBulkFenced(message: string, isItem: (line: string) => boolean): string {
  if (lengthOf(message.split('\n')) < MIN_LINES) return message;
  return message
    .split(FENCED)
    .map((part, at) => (at % 2 === 1 ? part : fenceBare(part, isItem)))
    .join('');
}

const blocksIn = (text: string): string[] => text.split(FENCED).filter((_, at) => at % 2 === 1);

function isTooLong(block: string): boolean {
  const lines = linesIn(block);
  if (isTrace(lines)) return lengthOf(lines) > MAX_WHOLE_TRACE_LINES;
  return lengthOf(lines) > MAX_WHOLE_LINES && isBulk(lines);
}

/** The code blocks that hold a log or a dump. A stack trace of the usual length explains itself, and isn't one. */
export const bulkIn = (text: string): string[] =>
  blocksIn(text).filter((block) => isTooLong(block) || (isBulk(linesIn(block)) && !isTrace(linesIn(block))));

export const withoutBulk = (text: string): string =>
  bulkIn(text)
    .reduce((rest, block) => rest.replace(block, ''), text)
    .trim();

/** Its first lines, and its rarest, which in a log are often the errors. */
function sampleOf(block: string): string {
  const lines = linesIn(block);
  const kinds = new Map<string, { at: number; count: number }>();
  for (const [at, line] of lines.entries()) {
    const shape = withoutFigures(line);
    const kind = kinds.get(shape) ?? { at, count: 0 };
    kinds.set(shape, { ...kind, count: kind.count + 1 });
  }
  const rarest = [...kinds.values()]
    .filter(({ at }) => at >= OPENING_LINES)
    .toSorted((a, b) => a.count - b.count)
    .slice(0, MAX_SAMPLE_LINES - OPENING_LINES);
  const isShown = (at: number): boolean => at < OPENING_LINES || rarest.some((kind) => kind.at === at);
  const shown = lines.flatMap((line, at) => {
    if (!isShown(at)) return isShown(at - 1) ? ['…'] : [];
    // The cut falls between words, so that it makes no new figure.
    return line.length > LINE_CHARS
      ? `${line.slice(0, LINE_CHARS).replace(/[\w.,\uD800-\uDFFF]{0,40}$/, '')}…`
      : line;
  });
  return `\`\`\`\n${shown.join('\n')}\n\`\`\``;
}

/** The text with a few lines in place of each log or dump that is too long to read in a document. */
export const withBulkSampled = (text: string): string =>
  text
    .split(FENCED)
    .map((part, at) => (at % 2 === 1 && isTooLong(part) ? sampleOf(part) : part))
    .join('');
