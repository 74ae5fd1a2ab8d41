import { posix } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Code } from '../../adapters/git/code.js';
import { isSource } from './kinds.js';
import { declaredIn, termsOf } from './terms.js';

/** A repository with more source files than this is read only in part. */
const MAX_FILES = 3000;
const SAMPLED_FILES = 300;
const SEARCHED_TERMS = 8;
/** How many files each of the two ways of choosing may bring. */
const CHOSEN_FILES = { quick: 300, thorough: 1000 };
/** At 512 KB each, they fit in git's output. */
const FILES_PER_READ = 120;
const MAX_KEPT_TERMS = 4_000_000;
const MINIFIED_LINE_CHARS = 300;

export interface SourceFile {
  path: string;
  /** The terms of its path and text, in order. */
  terms: string[];
  /** The names that it declares, its own among them, and every name in it. */
  declares: string[];
  mentions: Set<string>;
}

const parsed = new LRUCache<string, SourceFile>({
  maxSize: MAX_KEPT_TERMS,
  sizeCalculation: ({ terms, mentions }) => terms.length + 5 * mentions.size + 20,
});

function parse(path: string, whole: string): SourceFile {
  const text = whole.length > MINIFIED_LINE_CHARS * whole.split('\n').length + 2000 ? '' : whole;
  // A copy, as a piece of a string keeps the whole of it in memory.
  const names = structuredClone({
    declares: [posix.parse(path).name, ...declaredIn(text)],
    mentions: new Set(text.match(/[A-Za-z_][\w-]{3,60}/g)),
  });
  return { path, terms: termsOf(`${path}\n${text}`), ...names };
}

async function read(code: Code, paths: string[]): Promise<SourceFile[]> {
  const files = paths.flatMap((path) => parsed.get(`${code.commit}:${path}`) ?? []);
  const known = new Set(files.map(({ path }) => path));
  const unread = paths.filter((path) => !known.has(path));
  for (let at = 0; at < unread.length; at += FILES_PER_READ) {
    for (const [path, text] of await code.rawTexts(unread.slice(at, at + FILES_PER_READ))) {
      const file = parse(path, text);
      parsed.set(`${code.commit}:${path}`, file);
      files.push(file);
    }
  }
  return files.toSorted((a, b) => (a.path < b.path ? -1 : 1));
}

function best(paths: string[], limit: number, scoreOf: (path: string) => number): string[] {
  return paths
    .map((path) => ({ path, score: scoreOf(path) }))
    .filter(({ score }) => score > 0)
    .toSorted((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ path }) => path);
}

export type Depth = keyof typeof CHOSEN_FILES;

/**
 * The source files to rank for a text: all of them, or in a large repository those with its rarest words in their
 * path or, if `thorough`, in their text.
 */
export async function corpusFor(code: Code, text: string, depth: Depth): Promise<SourceFile[]> {
  const paths = [...(await code.files())].filter(isSource);
  if (paths.length <= MAX_FILES) return read(code, paths);

  const step = Math.floor(paths.length / SAMPLED_FILES);
  const sampled = paths.filter((_, index) => index % step === 0);
  const sample = (await read(code, sampled)).map(({ terms }) => new Set(terms));
  // A stem may end in a letter that its word lacks, as "entri" does.
  const words = [...new Set(termsOf(text))]
    .map((term) => ({
      start: term.length > 4 ? term.replace(/[ie]$/, '') : term,
      rarity: Math.log((sample.length + 1) / (sample.filter((terms) => terms.has(term)).length + 1)),
    }))
    .filter(({ start }) => start.length > 2)
    .toSorted((a, b) => b.rarity - a.rarity);
  const counts = await code.countsOf(
    words.slice(0, depth === 'quick' ? 0 : SEARCHED_TERMS).map(({ start }) => start),
  );
  const byPath = best(paths, CHOSEN_FILES[depth], (path) => {
    const lower = path.toLowerCase();
    return words.reduce((sum, { start, rarity }) => sum + (lower.includes(start) ? rarity : 0), 0);
  });
  return read(code, [
    ...new Set([...sampled, ...byPath, ...best(paths, CHOSEN_FILES[depth], (path) => counts.get(path) ?? 0)]),
  ]);
}
