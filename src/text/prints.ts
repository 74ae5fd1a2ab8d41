import { DELETED } from './marks.js';
import { rewriteStrings } from './strings.js';

/**
 * Finds quotations of words without keeping the words. A print is the hash of four words in a row, or of all of a
 * shorter line. Case, punctuation and markup don't count, so a quotation is found however it was escaped or cut.
 * A negative one is of a single word, which is spared at either end of a quotation.
 */
export type Prints = ReadonlySet<number>;

const RUN_WORDS = 4;
/** Anything shorter, such as "yes", turns up everywhere. */
const MIN_LETTERS = 5;
/** Entities, escapes and marks are matched only to be passed over. Scripts without spaces go by character. */
const WORD =
  /&(?:amp|lt|gt);|\\n|\[deleted\]|([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}])+)/gu;
/** What lies between two quoted words goes with them, unless the text around needs it to stay whole. */
const STRUCTURE = /[\n<>|*`"“”[\]]/;
/** A line that had quotation marks of its own is one quotation. */
const MARKS_IN_A_ROW = /\[deleted\](?: ["“]\[deleted\]["”](?: \[deleted\])?)+/g;
/** A figure's sign goes with it. */
const SIGNED_MARK = /\p{Sc}?\[deleted\][%\p{Sc}]?/gu;
/** Elsewhere, a string without a space is an id or one of a fixed set. */
const PROSE_KEYS = new Set(
  'text was reply prompt problem remark title label who why now target measured under rows answer'.split(' '),
);

interface Word {
  letters: string;
  start: number;
  end: number;
}

function wordsIn(text: string): Word[] {
  return [...text.matchAll(WORD)].flatMap(({ 1: word, index }) =>
    word ? [{ letters: word.toLowerCase(), start: index, end: index + word.length }] : [],
  );
}

/** The prints of the first one, two, three and four words from `at`: two FNV-1a hashes, in 53 bits. */
function printsFrom(words: Word[], at: number): number[] {
  let [low, high] = [0x811c9dc5, 0x050c5d1f];
  return words.slice(at, at + RUN_WORDS).map(({ letters }) => {
    for (let index = 0; index <= letters.length; index += 1) {
      const code = letters.charCodeAt(index) || 0;
      low = Math.imul(low ^ code, 0x01000193);
      high = Math.imul(high ^ code, 0x5bd1e995);
    }
    return (high >>> 11) * 2 ** 32 + (low >>> 0);
  });
}

/** The prints of each four words in a row. */
export function runsIn(text: string): number[] {
  const words = wordsIn(text);
  return words.flatMap((_, at) => printsFrom(words, at).slice(RUN_WORDS - 1));
}

export function printsOf(text: string): number[] {
  const short = text
    .split('\n')
    .map(wordsIn)
    .filter((words) => words.length < RUN_WORDS)
    .filter((words) => words.map(({ letters }) => letters).join('').length >= MIN_LETTERS);
  return [...runsIn(text), ...short.flatMap((words) => printsFrom(words, 0).slice(-1))];
}

/** Those prints that none of the texts has, so that what someone else said too stays. */
export function notIn(prints: number[], texts: string[]): Set<number> {
  const left = new Set(prints);
  for (const words of left.size > 0 ? [...new Set(texts)].map(wordsIn) : [])
    for (const at of words.keys()) for (const print of printsFrom(words, at)) left.delete(print);
  return left;
}

/** The prints that spare these words. */
export function sparing(text: string): number[] {
  return wordsIn(text).flatMap((word) => printsFrom([word], 0).map((print) => -print));
}

export const isSparing = (print: number): boolean => print < 0;

/** The places of the words that are to go. */
function quotedAmong(words: Word[], text: string, prints: Prints): Set<number> {
  const quoted = new Set<number>();
  let quotedUntil = 0;
  for (const [at, { end }] of words.entries()) {
    const isLastOfCut = at > 0 && at === quotedUntil && text[end] === '…';
    const length = printsFrom(words, at).findLastIndex((print) => prints.has(print)) + 1;
    if (length > 0) quotedUntil = Math.max(quotedUntil, at + length);
    if (at < quotedUntil || isLastOfCut) quoted.add(at);
  }
  const isSpared = (at: number): boolean =>
    printsFrom(words.slice(at, at + 1), 0).some((print) => prints.has(-print));
  for (const at of quoted) if (!quoted.has(at - 1) && isSpared(at)) quoted.delete(at);
  for (const at of [...quoted].toReversed()) if (!quoted.has(at + 1) && isSpared(at)) quoted.delete(at);
  return quoted;
}

export function withoutQuotations(text: string, prints: Prints): string {
  const words = wordsIn(text);
  const quoted = quotedAmong(words, text, prints);
  let [result, from] = ['', 0];
  for (const [at, { start, end }] of words.entries()) {
    if (!quoted.has(at)) continue;
    const between = text.slice(from, start);
    const goesOn = from > 0 && from === words[at - 1]?.end && !STRUCTURE.test(between);
    result += goesOn ? '' : between + DELETED;
    from = end;
  }
  if (from === 0) return text;
  return (result + text.slice(from)).replace(SIGNED_MARK, DELETED).replace(MARKS_IN_A_ROW, DELETED);
}

/** Takes quotations out of JSON-like data, in place. True if there were any. */
export function dropQuotations(data: unknown, prints: Prints): boolean {
  if (prints.size === 0) return false;
  return rewriteStrings(data, (text, key) =>
    PROSE_KEYS.has(key) || (key !== 'name' && /\s/.test(text)) ? withoutQuotations(text, prints) : text,
  );
}
