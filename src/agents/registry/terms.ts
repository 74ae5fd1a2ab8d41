import { stem } from 'porter2';
import { eng } from 'stopword';

const STOP = new Set(eng);

export function words(text: string): string[] {
  return text.match(/[\p{L}\p{N}]+/gu) ?? [];
}

export function termOf(word: string): string | undefined {
  const folded = word.toLowerCase();
  return STOP.has(folded) ? undefined : stem(folded);
}
