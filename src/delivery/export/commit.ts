import { posix } from 'node:path';
import type { Blobs, ExportFiles, ExportFormat } from '../../../schemas/export.js';
import type { JobInput } from '../../../schemas/job.js';
import { Refusal } from '../../refusal.js';
import type { Git } from '../../adapters/git/git.js';
import { threeDigits } from '../../text/phrases.js';
import { freeNumber, projectFor } from './place.js';

type Input = JobInput<'export'>;

export function exportFolderOf(format: ExportFormat, slug: string, number = 1): string {
  return {
    openspec: `openspec/changes/${slug}`,
    speckit: `specs/${threeDigits(number)}-${slug}`,
    docs: `docs/specs/${slug}`,
  }[format];
}

async function entriesAt(git: Git, tip: string, paths: string[]) {
  const listing = await git.run(['--literal-pathspecs', 'ls-tree', '-z', '--full-tree', tip, '--', ...paths]);
  return listing
    .split('\0')
    .filter(Boolean)
    .map((entry) => {
      const tab = entry.indexOf('\t');
      const [, type, id = ''] = entry.slice(0, tab).split(' ');
      return { path: entry.slice(tab + 1), type, id };
    });
}

const blobOf = (git: Git, content: string): Promise<string> =>
  git.run(['hash-object', '--no-filters', '--stdin'], { input: content });

/** Where a first export goes. Spec Kit's has the next free number, unless an earlier run of this job has taken one. */
async function newFolder(git: Git, tip: string, input: Input): Promise<string> {
  const { format, slug, files, code } = input;
  const project = await projectFor(git, tip, {
    format,
    slug,
    codePaths: code?.files.map(({ path }) => path),
  });
  if (format !== 'speckit') return posix.join(project, exportFolderOf(format, slug));
  const specs = posix.join(project, 'specs');
  for (const { path } of await entriesAt(git, tip, [`${specs}/`])) {
    if (/^\d{3,9}-(.*)$/s.exec(posix.basename(path))?.[1] !== slug) continue;
    const [spec] = await entriesAt(git, tip, [`${path}/spec.md`]);
    if (spec?.id === (await blobOf(git, files['spec.md'] ?? ''))) return path;
  }
  return posix.join(project, exportFolderOf(format, slug, await freeNumber(git, tip, specs)));
}

interface Changes {
  folder: string;
  /** What to commit. Null removes a file of an earlier export that this one doesn't have. */
  files: Record<string, string | null>;
  written: Blobs;
  kept: string[];
  /** Files in the way that the bot didn't write, and that the owner hasn't decided on. */
  theirs: Blobs;
}

/** Sets an export against what the branch holds. A file is the bot's own only while it is as the bot wrote it. */
export async function changesAt(git: Git, tip: string, input: Input, files: ExportFiles): Promise<Changes> {
  const { before, replace, keep } = input;
  const folder = before?.folder ?? (await newFolder(git, tip, input));
  const wanted = new Map<string, string | null>([
    ...Object.keys(before?.written ?? {}).map((path) => [path, null] as const),
    ...Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content] as const),
  ]);
  const present = await entriesAt(git, tip, [...wanted.keys()]);
  const changes: Changes = { folder, files: {}, written: {}, kept: [], theirs: {} };
  for (const [path, content] of wanted) {
    const found = present.find((entry) => entry.path === path);
    if (found && found.type !== 'blob')
      throw new Refusal(`${path} should be a file, but is a folder or a submodule. Move it away.`);
    const blob = content === null ? undefined : await blobOf(git, content);
    if (found && ![blob, before?.written[path], replace[path]].includes(found.id)) {
      if (keep.includes(path)) changes.kept.push(path);
      else changes.theirs[path] = found.id;
      // Remembered, so that the next export can still tell an edit from a stranger's file.
      if (before?.written[path]) changes.written[path] = before.written[path];
      continue;
    }
    if (blob) changes.written[path] = blob;
    if (blob !== found?.id) changes.files[path] = content;
  }
  return changes;
}
