import { posix } from 'node:path';
import type { ExportFormat } from '../../../schemas/export.js';
import type { Git } from '../../adapters/git/git.js';
import { isProductFolder, isWithin, parentOf, shallowestFirst } from '../../adapters/git/projects.js';
import { sharedStems, stemsOf } from '../../text/words.js';

/** The folders that show a project to use a format, the surest sign first. The group is the project. */
const SIGNS: Record<ExportFormat, RegExp[]> = {
  openspec: [/^(?:(.+)\/)?openspec$/s],
  speckit: [/^(?:(.+)\/)?\.specify$/s, /^(?:(.+)\/)?specs\/\d{3,9}-[^/]+$/s],
  docs: [/^(?:(.+)\/)?docs\/specs$/s],
};
/** Spec Kit can also name a feature by date and time, which is no number in the sequence. */
const NUMBERED = /^(?!\d{8}-\d{6}-)(\d{3,9})-/;

/**
 * The project whose specs an export joins: of those that use the format, the one that holds most of `codePaths`, else
 * the root, else the one whose folders share most words with the slug. Empty for the root.
 */
export async function projectFor(
  git: Git,
  tip: string,
  { format, slug, codePaths = [] }: { format: ExportFormat; slug: string; codePaths?: string[] | undefined },
): Promise<string> {
  const folders = (await git.run(['ls-tree', '-r', '-d', '-z', '--name-only', '--full-tree', tip])).split(
    '\0',
  );
  const using = (sign: RegExp): string[] =>
    folders
      .flatMap((folder) => (sign.test(folder) ? [sign.exec(folder)?.[1] ?? ''] : []))
      .filter(isProductFolder);
  const projects = shallowestFirst([...new Set(SIGNS[format].map(using).find(({ length }) => length > 0))]);
  const owners = codePaths.map(
    (path) =>
      projects.filter((project) => isWithin(project, path)).toSorted((a, b) => b.length - a.length)[0],
  );
  const words = stemsOf(slug.replaceAll('-', ' '));
  const [best] = projects
    .map((project) => {
      const own = folders.filter((folder) => isWithin(project, folder)).map((path) => posix.basename(path));
      return {
        project,
        files: owners.filter((owner) => owner === project).length,
        words:
          project === '' ? words.size + 1 : sharedStems(words, stemsOf([project, ...new Set(own)].join(' '))),
      };
    })
    .toSorted((a, b) => b.files - a.files || b.words - a.words);
  return best?.project ?? '';
}

/** The project that a Spec Kit feature's folder is in, and the folder as Spec Kit names it from there. */
export function featureOf(folder: string): { project: string; feature: string } {
  return { project: parentOf(parentOf(folder)), feature: `specs/${posix.basename(folder)}` };
}

const featureNumbersIn = (names: string[]): number[] =>
  names.flatMap((name) => NUMBERED.exec(posix.basename(name))?.[1] ?? []).map(Number);

/** One above the highest in `specs` on any branch, local or remote, and past any that a branch is named after. */
export async function freeNumber(git: Git, tip: string, specs: string): Promise<number> {
  await git.tryFetch('*');
  const refs = (
    await git.run(['for-each-ref', '--format=%(refname)', 'refs/heads', 'refs/remotes', git.origin.tracking])
  ).split('\n');
  const found = await git.run(['cat-file', '--batch-check=%(objecttype) %(objectname)'], {
    input: [tip, ...refs.filter(Boolean)].map((ref) => `${ref}:${specs}\n`).join(''),
  });
  let number = 1;
  for (const tree of new Set(found.match(/(?<=^tree )\w+$/gm))) {
    const names = (await git.run(['ls-tree', '-z', '--name-only', tree])).split('\0');
    number = Math.max(number, ...featureNumbersIn(names).map((used) => used + 1));
  }
  const named = new Set(featureNumbersIn(refs));
  while (named.has(number)) number += 1;
  return number;
}
