import { stem } from 'porter2';
import { deu, eng, fra, ita, nld, pol, por, rus, spa, swe, tur } from 'stopword';

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const WORD = new RegExp(String.raw`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+(?:\+\+|#)?`, 'gu');
const ASCII_WORD = /[A-Za-z\d]+(?:\+\+|#)?/g;
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
export const MAX_WORD_CHARS = 40;

/** Function words that the library's English list lacks, and what an apostrophe leaves behind. */
const MORE_ENGLISH = `so its not no why when whose will shall may does doing done please need needs want wants
  us she hers one ones just any every without within via per using use used s t d ll re ve don doesn isn won`;
const ENGLISH = new Set([...eng, ...MORE_ENGLISH.split(/\s+/)]);
const OTHER_LANGUAGES = [deu, fra, ita, nld, pol, por, rus, spa, swe, tur].map(
  (list) => new Set(list.map(fold)),
);

/** Words that any task might have, whatever its subject. */
const GENERIC = new Set(
  `add build change check create find fix get give help implement improve make new put run set start try update
  work write`
    .split(/\s+/)
    .map((word) => stem(word)),
);

export function isGeneric(term: string): boolean {
  return GENERIC.has(term);
}

/** Words as they were typed. `C++` and `C#` keep their signs; scripts without spaces give pairs of letters. */
export function splitWords(text: string): string[] {
  if (!/[^\s -~\u2010-\u2027]/.test(text)) return text.match(ASCII_WORD) ?? [];
  return (text.normalize('NFKC').match(WORD) ?? []).flatMap((word) =>
    IS_UNSPACED.test(word) && word.length > 2
      ? Array.from({ length: word.length - 1 }, (_, start) => word.slice(start, start + 2))
      : word,
  );
}

/** Lower case, without accents. */
export function fold(word: string): string {
  return word
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .replaceAll('ß', 'ss');
}

/** What a word is indexed under, the same for "Optimising" and "optimizer". Empty for a stop word. */
export function termOf(word: string): string {
  const folded = fold(word.slice(0, MAX_WORD_CHARS));
  if (ENGLISH.has(folded) && !isAcronym(word)) return '';
  if (/^[A-Z]{2,}s$/.test(word)) return stem(folded.slice(0, -1));
  const american = folded
    .replace(/(?<=.{3}[iy])s(?=(?:e|es|ed|er|ers|ing|ation|ations)$)/, 'z')
    .replace(/(?<=.{3})our(?=s?$)/, 'or');
  return stem(american);
}

/** The stop words of the language that a task is in, where that isn't English: "die" and "car" may be either. */
export function foreignStopWords(words: string[]): ReadonlySet<string> {
  const folded = words.map(fold);
  const hits = (list: Set<string>): number => folded.filter((word) => list.has(word)).length;
  let best = new Set<string>();
  let most = Math.max(1, hits(ENGLISH));
  for (const list of OTHER_LANGUAGES) {
    const count = hits(list);
    if (count > most) [best, most] = [list, count];
  }
  return best;
}

function isAcronym(word: string): boolean {
  return /^[A-Z]{2}$/.test(word);
}
