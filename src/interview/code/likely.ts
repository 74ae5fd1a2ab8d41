import { posix } from 'node:path';
import { isolated } from '../../adapters/process/isolated.js';
import { Code, type CodeAddress } from '../../adapters/git/code.js';
import { tally } from '../../text/words.js';
import { corpusFor, type Depth, type SourceFile } from './corpus.js';
import { termsOf } from './terms.js';
import { codeTermsFor } from './wording.js';

const BM25 = { saturation: 2, length: 0.35 };
/** Beside 1 for the words in a file: two words side by side, words in its name, and a tie to a leading file. */
const WEIGHTS = { pair: 0.25, name: 0.3, tie: 0.3 };
const CODE_TERM_WEIGHT = 0.7;
/** A word that is said four times counts about twice. */
const REPEAT_POWER = 0.6;
const LEADING_FILES = 8;
/** A name that more files declare doesn't tell which is meant. */
const MAX_DECLARERS = 2;
/** A file's name that more files have, such as `route.ts`, says little, so its folder's counts too. */
const MAX_NAMESAKES = 20;

/** Scores by path, highest first. */
export type Ranking = Map<string, number>;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const pairOf = (one: string, other: string): string => (one < other ? `${one} ${other}` : `${other} ${one}`);
const ranked = (scores: [string, number][]): Ranking =>
  new Map(scores.filter(([, score]) => score > 0).toSorted((a, b) => b[1] - a[1]));

/** For each file, the sum over what it matches of weight, rarity and `strength`. The best file has 1. */
function scored(
  matches: Map<string, number>[],
  weightOf: (match: string) => number,
  strength: (count: number, file: number) => number,
): number[] {
  const spread = tally(matches.flatMap((counts) => [...counts.keys()]));
  const rarity = (files = 0): number => Math.log(1 + (matches.length - files + 0.5) / (files + 0.5));
  const scores = matches.map((counts, file) =>
    sum([...counts].map(([match, n]) => weightOf(match) * rarity(spread.get(match)) * strength(n, file))),
  );
  const best = Math.max(...scores) || 1;
  return scores.map((score) => score / best);
}

/** Ranks a repository's source files for one description, or for parts of it. */
export class Ranker {
  /** How far each file uses what another declares, or is used by it. A name that many use ties little. */
  private readonly ties = new Map<string, Map<string, number>>();

  private constructor(
    private readonly files: SourceFile[],
    private readonly codeTerms: Map<string, string>,
  ) {
    const uses = new Map<string, { declarers: string[]; users: string[] }>();
    for (const { path, declares } of files)
      for (const name of new Set(declares))
        if (!uses.get(name)?.declarers.push(path)) uses.set(name, { declarers: [path], users: [] });
    for (const { path, mentions } of files) for (const name of mentions) uses.get(name)?.users.push(path);
    for (const { declarers, users } of uses.values()) {
      if (declarers.length > MAX_DECLARERS) continue;
      const others = users.filter((path) => !declarers.includes(path));
      for (const declarer of declarers)
        for (const user of others) {
          this.tie(declarer, user, 1 / others.length);
          this.tie(user, declarer, 1 / others.length);
        }
    }
  }

  static async for(code: Code, text: string, depth: Depth): Promise<Ranker> {
    return new Ranker(
      await corpusFor(code, text, depth),
      await codeTermsFor(code, [...new Set(termsOf(text))]),
    );
  }

  rank(text: string): Ranking {
    const { files } = this;
    const lines = text.split('\n').map(termsOf);
    const said = tally(lines.flatMap((terms) => [...new Set(terms)]));
    const weights = new Map([...said].map(([term, count]) => [term, count ** REPEAT_POWER]));
    for (const [term, other] of this.codeTerms)
      if (said.has(term) && !weights.has(other))
        weights.set(other, CODE_TERM_WEIGHT * (weights.get(term) ?? 0));
    const weightOf = (term: string): number => weights.get(term) ?? 0;
    const matching = (terms: string[]) => tally(terms.filter((term) => weights.has(term)));
    const pairsIn = (terms: string[]): string[] =>
      terms.flatMap((term, at) => {
        const next = terms[at + 1] ?? term;
        return next !== term && said.has(term) && said.has(next) ? pairOf(term, next) : [];
      });
    const pairs = new Set(lines.flatMap(pairsIn));

    const average = sum(files.map(({ terms }) => terms.length)) / files.length || 1;
    const saturated = (count: number, file: number): number => {
      const length = (files[file]?.terms.length ?? 0) / average;
      return count / (count + BM25.saturation * (1 - BM25.length + BM25.length * length));
    };
    const namesakes = tally(files.map(({ path }) => posix.basename(path)));
    const names = files.map(({ path }) => {
      const { dir, base, name } = posix.parse(path);
      return termsOf((namesakes.get(base) ?? 0) > MAX_NAMESAKES ? `${posix.basename(dir)} ${name}` : name);
    });
    const byWords = scored(
      files.map(({ terms }) => matching(terms)),
      weightOf,
      saturated,
    );
    const byPairs = scored(
      files.map(({ terms }) => tally(pairsIn(terms).filter((pair) => pairs.has(pair)))),
      (pair) => sum(pair.split(' ').map(weightOf)),
      saturated,
    );
    const byName = scored(names.map(matching), weightOf, (_, file) => (names[file]?.length ?? 1) ** -0.5);
    const own = files.map(({ path }, file): [string, number] => [
      path,
      (byWords[file] ?? 0) + WEIGHTS.pair * (byPairs[file] ?? 0) + WEIGHTS.name * (byName[file] ?? 0),
    ]);

    const leading = [...ranked(own)].slice(0, LEADING_FILES);
    const byTies = (path: string): number =>
      Math.max(0, ...leading.map(([other, score]) => score * (this.ties.get(other)?.get(path) ?? 0)));
    return ranked(own.map(([path, score]) => [path, score + WEIGHTS.tie * byTies(path)]));
  }

  declarersOf(name: string): string[] {
    return this.files.filter(({ declares }) => declares.includes(name)).map(({ path }) => path);
  }

  private tie(from: string, to: string, strength: number): void {
    const ties = this.ties.get(from) ?? new Map<string, number>();
    this.ties.set(from, ties.set(to, Math.min(1, (ties.get(to) ?? 0) + strength)));
  }
}

async function likelyAt(address: CodeAddress, text: string, limit: number): Promise<string[]> {
  return [...(await Ranker.for(Code.at(address), text, 'quick')).rank(text).keys()].slice(0, limit);
}

const likelyIsolated = isolated(import.meta.url, likelyAt, {
  doing: () => 'Ranking the files',
  advice: 'Name the files yourself.',
  seconds: 120,
  isSmall: ({ isSmall }) => isSmall,
});

/** The source files that a change with this description is likeliest to touch, likeliest first. A question waits for it. */
export async function likelyFiles(code: Code, text: string, limit: number): Promise<string[]> {
  return likelyIsolated(await code.address(), text, limit);
}
