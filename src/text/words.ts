import { stem } from 'porter2';
import { eng } from 'stopword';

const STOP_WORDS = new Set(eng);
const WORDS = new Intl.Segmenter('und', { granularity: 'word' });
/** Enough to tell what a text is about. Segmenting slows down faster than a text grows. */
const MAX_CHARS = 4000;
/** In Japanese, hiragana on their own are grammar. */
const GRAMMAR = /^\p{sc=Hiragana}+$/u;

/** The words that carry meaning, as stems, so that "exported" meets "exports" and `user_id` meets "users". */
export function stemsOf(text: string): Set<string> {
  const spaced = text.slice(0, MAX_CHARS).replace(/(?<=\p{Ll})(?=\p{Lu})|[_:.]/gu, ' ');
  const words = [...WORDS.segment(spaced.toLowerCase())].flatMap(({ segment, isWordLike }) =>
    isWordLike && segment.length > 1 && !STOP_WORDS.has(segment) && !GRAMMAR.test(segment) ? [segment] : [],
  );
  return new Set(words.map((word) => stem(word)));
}

export function sharedStems(one: Set<string>, other: Set<string>): number {
  return [...one].filter((word) => other.has(word)).length;
}

/** The same for two texts that differ only in case, spacing and punctuation. A figure keeps its point and sign. */
export function wordingOf(text: string): string {
  return text.toLowerCase().replace(/(?![.,-]\d|%)[\p{P}\s`]/gu, '');
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** How often each item occurs. */
export function tally(items: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}
