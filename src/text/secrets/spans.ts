/** Cuts a text into the stretches that could each be one value. Which of them are secrets is learnt. */
import { REDACTED } from '../marks.js';

export interface Span {
  start: number;
  end: number;
}

const MIN_CHARS = 4;
const MAX_CHARS = 500;
/** A value may hold signs that elsewhere part values, as in `a&b=c`. */
const MAX_PIECES = 3;
/** A run with more pieces than this is data, and each is judged alone. */
const MAX_JOINED_PIECES = 12;

/** A double quote ends a value, as in JSON with no spaces. */
const RUN = /[^\s"]+/g;
/** Base64, which holds slashes and ends in equals signs, or else whatever stands between separators. */
const PIECE =
  /(?:[a-z\d+][a-z\d+/]{29,500}(?![\w.-])|[^'`“”‘’«»=:,;()<>[\]{}|/\\&?]+)(?:={1,2}(?![^'`,;).]))?/gi;
/** Between quotes, a value may hold spaces and any number of signs. */
const QUOTED = /(?<![\p{L}\p{N}])["'`“‘][^\s"'`“”‘’]+(?: [^\s"'`“”‘’]+){0,6}["'`”’](?![\p{L}\p{N}])/gu;
/** Words in small letters, any few of which may be a passphrase. */
const WORDS_IN_A_ROW = /(?<!\S)\p{Ll}{3,20}(?: \p{Ll}{3,20}){2,}(?![\p{L}\p{N}'’_-])/gu;
const PHRASE_WORDS = [3, 4, 5, 6];
/** As in `-pVALUE`. */
const SHORT_OPTION = /^-[a-z]/i;
const EMPHASIS = '*_~';

/** Without Slack's emphasis, or a sentence's full stop. */
function trimmed(text: string, { start, end }: Span): Span {
  let [from, to] = [start, end];
  while (to > from && text[to - 1] === '.') to -= 1;
  while (to - from > 2 && text[from] === text[to - 1] && EMPHASIS.includes(text.charAt(from))) {
    from += 1;
    to -= 1;
  }
  return { start: from, end: to };
}

function spansInRun(run: string, at: number): Span[] {
  if (/^\w+$/.test(run)) return [{ start: at, end: at + run.length }];
  const pieces = Array.from(run.matchAll(PIECE), ({ 0: piece, index }) => ({
    start: at + index,
    end: at + index + piece.length,
  }));
  if (pieces.length > MAX_JOINED_PIECES) return pieces;
  const spans = pieces.flatMap(({ start }, first) =>
    pieces
      .slice(first)
      .filter((_, later, rest) => later < MAX_PIECES || later === rest.length - 1)
      .map(({ end }) => ({ start, end })),
  );
  const last = pieces.at(-1);
  return last && SHORT_OPTION.test(run) ? [...spans, { start: at + 2, end: last.end }] : spans;
}

function phrasesIn(row: string, at: number): Span[] {
  const words = Array.from(row.matchAll(/\S+/g), ({ 0: word, index }) => [index, index + word.length]);
  return words.flatMap(([start = 0], first) =>
    PHRASE_WORDS.flatMap((count) => {
      const end = words[first + count - 1]?.[1];
      return end === undefined ? [] : { start: at + start, end: at + end };
    }),
  );
}

/** They may overlap or repeat, and come in no order. */
export function spansIn(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: run, index } of text.matchAll(RUN))
    if (run.length >= MIN_CHARS) for (const span of spansInRun(run, index)) spans.push(trimmed(text, span));
  for (const { 0: quoted, index } of text.matchAll(QUOTED))
    if (/[^\w-]/.test(quoted.slice(1, -1))) spans.push({ start: index + 1, end: index + quoted.length - 1 });
  for (const { 0: row, index } of text.matchAll(WORDS_IN_A_ROW))
    for (const span of phrasesIn(row, index)) spans.push(span);
  return spans.filter(
    ({ start, end }) =>
      end - start >= MIN_CHARS &&
      end - start <= MAX_CHARS &&
      // A lone value, such as an id in a field of its own, has nothing around it to judge it by.
      end - start < text.length - 2 &&
      !text.slice(Math.max(0, start - 1), end + 1).includes(REDACTED),
  );
}
