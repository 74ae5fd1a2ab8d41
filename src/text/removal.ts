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

/** Whether an edit took words out, and didn't only add some, or mend spelling, a small word or a small figure. */
export function removesWords(before: string, after: string): boolean {
  const [old, now] = [wordsIn(before), wordsIn(after)];
  const gone = [...old].filter((word) => !now.has(word));
  if (gone.length > MAX_TYPOS) return true;
  const added = [...now].filter((word) => !old.has(word));
  const joined = after.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, '');
  const isMended = (word: string): boolean =>
    joined.includes(word) || added.some((each) => distance(word, each) <= (word.length < SHORT_WORD ? 1 : 2));
  return gone.filter((word) => !isMended(word)).join('').length >= TELLING_LETTERS;
}
