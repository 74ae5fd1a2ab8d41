import type { Code } from '../../adapters/git/code.js';
import { tally } from '../../text/words.js';
import { isWording } from './kinds.js';
import { termsOf } from './terms.js';

const MAX_FILES = 20;
/** A key and its words on one line, as JSON, YAML, properties and scripts have them. */
const ENTRY = /^[ \t]*["']?([\w.-]{2,120})["']?[ \t]*[:=](.{2,300})/gm;
const MIN_ENTRIES = 2;
const MIN_OVERLAP = 0.4;

/**
 * The code's term for each of `terms`, where the product's wording has another: if `login.webauthn` reads
 * "Sign in with a passkey", and others like it, a passkey is `webauthn`.
 */
export async function codeTermsFor(code: Code, terms: string[]): Promise<Map<string, string>> {
  const texts = await code.rawTexts([...(await code.files())].filter(isWording).slice(0, MAX_FILES));
  const entries = [...texts.values()].flatMap((text) =>
    [...text.matchAll(ENTRY)].map(([, key = '', words = '']) => ({
      key: new Set(termsOf(key)),
      words: new Set(termsOf(words)),
    })),
  );
  const inKeys = tally(entries.flatMap(({ key }) => [...key]));
  const found = new Map<string, string>();
  for (const term of terms) {
    const own = entries.filter(({ words }) => words.has(term));
    let most = MIN_OVERLAP;
    for (const [other, shared] of tally(own.flatMap(({ key }) => [...key]))) {
      const overlap = (2 * shared) / (own.length + (inKeys.get(other) ?? 0));
      if (shared < MIN_ENTRIES || overlap <= most) continue;
      most = overlap;
      found.set(term, other);
    }
  }
  return found;
}
