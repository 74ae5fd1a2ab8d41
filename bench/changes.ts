/** Real changes to measure lists of files on. A folder has, for each, `N.json` and `N-repo`, a checkout of the commit before it. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { readJsonFile } from '../src/adapters/files/read.js';
import { Code } from '../src/adapters/git/code.js';
import { Git } from '../src/adapters/git/git.js';
import { REDACTED } from '../src/text/marks.js';
import { sum } from './figures.js';

const changeSchema = z.object({ idea: z.string(), facts: z.array(z.string()), touched: z.array(z.string()) });

interface Change extends z.infer<typeof changeSchema> {
  git: Git;
  code: Code;
  /** Every path in the checkout. */
  tree: Set<string>;
}

export const changesIn = (folder: string): string[] =>
  readdirSync(folder)
    .flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? [])
    .toSorted(new Intl.Collator('en', { numeric: true }).compare);

export async function openChange(folder: string, name: string): Promise<Change> {
  const change = await readJsonFile(changeSchema, join(folder, `${name}.json`));
  const git = new Git(join(folder, `${name}-repo`));
  const code = new Code(git, await git.run(['rev-parse', 'HEAD']));
  const tree = new Set((await git.run(['ls-tree', '-r', '-z', '--name-only', 'HEAD'])).split('\0'));
  return { ...change, git, code, tree };
}

/** How many of the quoted lines the checkout doesn't have at that place. */
export async function countFalseLines(
  git: Git,
  lines: { path: string; line: number; text: string }[],
): Promise<number> {
  let count = 0;
  for (const { path, line, text } of lines) {
    const real = (await git.run(['show', `HEAD:${path}`], { whole: true })).split('\n')[line - 1];
    if (!real?.startsWith(text.split(REDACTED)[0] ?? '')) count += 1;
  }
  return count;
}

export function printRecall(rows: Record<'found' | 'touched' | 'wrong', number>[]): void {
  const total = (column: keyof (typeof rows)[number]): number => sum(rows.map((row) => row[column]));
  const [found, touched] = [total('found'), total('touched')];
  const mean = sum(rows.map((row) => row.found / row.touched)) / rows.length;
  console.table(rows);
  console.log(
    `${found} of ${touched} files (${Math.round((100 * found) / touched)}%), ${Math.round(100 * mean)}% a change. ` +
      `False paths or lines: ${total('wrong')}.`,
  );
}
