import { LRUCache } from 'lru-cache';
import { stem } from 'porter2';
import { eng } from 'stopword';

const STOP_WORDS = new Set(eng);
/** One word of prose, or of a name in any case: `parseHTTPHeader` has three. */
const WORD = /[A-Z]{2,30}s(?![a-z])|[A-Z]{2,30}(?![a-z])|[A-Z]?[a-z\u00c0-\u052f]{2,30}|[\u3040-\u9fff]{2}/g;

const stems = new LRUCache<string, string>({ max: 100_000 });

function termOf(word: string): string {
  let term = stems.get(word);
  if (term === undefined) {
    const lower = word.toLowerCase();
    term = STOP_WORDS.has(lower) ? '' : stem(lower.replace(/(?<=.{3}[iy])s(?=e[sdr]?$|ing$|ation)/, 'z'));
    // A copy, as a piece of a string keeps the whole of it in memory.
    [word, term] = structuredClone([word, term]);
    stems.set(word, term);
  }
  return term;
}

/** The stems of a text's words in order, so that "screenshot delays" meets `screenshot_delay`. */
export function termsOf(text: string): string[] {
  return (text.match(WORD) ?? []).map(termOf).filter(Boolean);
}

const DECLARATION =
  /\b(?:func(?: \([^)\n]{1,80}\))?|function\*?|def|fn|fun|class|struct|interface|enum|trait|module|model|type|export (?:const|let)) (?:self\.)?([A-Za-z_]\w{2,60})/g;

/** The functions, types and exported values that some code declares. */
export function declaredIn(code: string): string[] {
  return [...code.matchAll(DECLARATION)].map(([, name = '']) => name);
}
