import { distance } from 'fastest-levenshtein';
import { REDACTED } from './marks.js';

/** Fewer letters than this, in all, give nothing away. */
const TELLING_LETTERS = 4;
const SHORT_WORD = 4;
/** Each word that went is compared with each that came. */
const MAX_TYPOS = 50;

const wordsIn = (text: string): Set<string> =>
  new Set(
    text
      .replaceAll(REDACTED, ' ')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu),
  );

/** The words of a text that another lacks, in lower case. */
export function wordsGone(before: string, after: string): string[] {
  const now = wordsIn(after);
  return [...wordsIn(before)].filter((word) => !now.has(word));
}

/** Whether an edit took words out, and didn't only add some, or mend spelling, a small word or a small figure. */
export function removesWords(before: string, after: string): boolean {
  const gone = wordsGone(before, after);
  if (gone.length > MAX_TYPOS) return true;
  const added = wordsGone(after, before);
  const joined = after.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, '');
  const isMended = (word: string): boolean =>
    joined.includes(word) || added.some((each) => distance(word, each) <= (word.length < SHORT_WORD ? 1 : 2));
  return gone.filter((word) => !isMended(word)).join('').length >= TELLING_LETTERS;
}
