import { posix } from 'node:path';
import { isTest, bareNameOf } from './kinds.js';

export const MAX_TESTS = 2;

const segmentsOf = (path: string): string[] => path.split(/[\\/]+/).filter((part) => part && part !== '.');

/** Whether `tail` is the path, whole or without its first folders. */
export const endsIn = (path: string, tail: string): boolean => path === tail || path.endsWith(`/${tail}`);

/** How many names two paths have in common at their ends. */
function sharedEnd(one: string[], other: string[]): number {
  const differs = one.toReversed().findIndex((part, back) => part !== other.at(-1 - back));
  return differs < 0 ? one.length : differs;
}

/** The files that a path may mean, when it is only the end of theirs, or is from another machine. */
export function filesEnding(files: Iterable<string>, path: string, shape = (file: string) => file): string[] {
  const wanted = segmentsOf(shape(path));
  const name = wanted.at(-1) ?? '';
  const matches = [...files]
    .filter((file) => file.includes(name))
    .map((file) => {
      const parts = segmentsOf(shape(file));
      const shared = sharedEnd(wanted, parts);
      const isWhole = shared === Math.min(wanted.length, parts.length);
      return { file, fit: isWhole || shared > 1 ? shared + (shared === parts.length ? 0.5 : 0) : 0 };
    });
  const best = matches.reduce((most, { fit }) => Math.max(most, fit), 0);
  return matches.filter(({ fit }) => fit > 0 && fit === best).map(({ file }) => file);
}

const keyOf = (path: string): string => bareNameOf(path).toLowerCase().replace(/[_-]/g, '');
const foldersOf = (path: string): string[] => segmentsOf(posix.dirname(path));

/** Gives a file's tests: those named after it, nearest first. */
export function testFinder(files: ReadonlySet<string>): (path: string) => string[] {
  const all = [...files].map((path) => ({ path, key: keyOf(path), isTest: isTest(path) }));
  const nearness = (one: string, other: string): number => {
    const [own, others] = [foldersOf(one), foldersOf(other)];
    return own.filter((folder) => others.includes(folder)).length / Math.max(1, own.length, others.length);
  };
  return (path) => {
    if (isTest(path)) return [];
    const key = keyOf(path);
    const namesakes = all.filter((file) => file.key === key && file.path !== path);
    const rivals = namesakes.filter(
      (file) => !file.isTest && posix.extname(file.path) === posix.extname(path),
    );
    const named = namesakes
      .filter((file) => file.isTest && isSameLanguage(file.path, path))
      .map((test) => test.path)
      .filter((test) => rivals.every((rival) => nearness(test, rival.path) < nearness(test, path)))
      .toSorted((a, b) => nearness(b, path) - nearness(a, path));
    // As `test_orders_service.py` for `services/orders.py`.
    const withFolder = key + (foldersOf(path).at(-1) ?? '').toLowerCase().replace(/s$/, '');
    for (const test of all)
      if (test.isTest && test.key === withFolder && isSameLanguage(test.path, path)) named.push(test.path);
    return named.slice(0, MAX_TESTS);
  };
}

export function isSameLanguage(one: string, other: string): boolean {
  const languageOf = (path: string): string =>
    posix
      .extname(path)
      .replace(/^\.(?:[cm]?[jt]sx?|vue|svelte)$/, '.js')
      .replace(/^\.(?:kt|groovy|scala)$/, '.java');
  return languageOf(one) === languageOf(other);
}
