import { z } from 'zod';
import { SPEC_FOLDER } from '../../../schemas/config.js';
import type { Edition } from '../../../schemas/edition.js';
import {
  SPEC_FILE_FORMAT_VERSION,
  specFileSchema,
  type SpecBranchResult,
} from '../../../schemas/spec-branch.js';
import { DOCUMENT_FILES, documentsSchema, type Documents } from '../../../schemas/spec-documents.js';
import { json } from '../../../schemas/stored.js';
import { toJson } from '../../adapters/files/write.js';
import { commitFiles } from '../../adapters/git/commit.js';
import { refuseWith, type Git } from '../../adapters/git/git.js';
import type { OpenRepo } from '../../adapters/git/repositories.js';
import { checkoutOf } from '../../adapters/git/worktree.js';
import { Refusal } from '../../refusal.js';
import { withMarksFilled } from '../../text/marks.js';
import { createBranch } from './branch.js';
import { fetchBranch } from './commit-on-branch.js';
import { mergeText } from './merge-text.js';
import type { RepoLayout } from './names.js';
import { withoutFolders } from './plan-files.js';

const SPEC_FILE = 'spec.json';
const PLAN_FILE = 'tasks.json';
const countedSchema = json(z.object({ amendments: z.array(z.unknown()) }));

/** All of a spec as it stands, so that a branch that is gone or behind can catch up. */
export interface SpecChange {
  documents: Documents;
  /** Without one, there is no `spec.json`. */
  edition: Edition | undefined;
  /** The text of the tasks file, once there is a plan. */
  tasks?: string | undefined;
  /** For an amendment: the documents that it replaces, as the bot wrote them. */
  before?: Documents;
  message: string;
  at: Date;
}

export const specBranchOf = (id: string): string => `spec/${id}`;

export const specFolderOf = ({ specFolder = SPEC_FOLDER }: OpenRepo['config'], id: string): string =>
  `${specFolder}/${id}`;

async function textAt(git: Git, commit: string | null, path: string): Promise<string | undefined> {
  const blob = commit && (await git.idAt(commit, path));
  return blob ? git.run(['cat-file', 'blob', blob], { whole: true }) : undefined;
}

/** Whether the base has had all that the branch changes, by a merge, a rebase or a squash. */
async function isMerged(git: Git, tip: string, base: string | null, folder: string): Promise<boolean> {
  if (base === null) return false;
  if (await git.isAncestor(tip, base)) return true;
  const changed = async (...range: string[]): Promise<string[]> =>
    ((await git.ask(['diff', '--name-only', '--no-renames', '-z', ...range, '--'])) ?? '')
      .split('\0')
      .filter(Boolean);
  const own = new Set(await changed(`${base}...${tip}`));
  const commits = await git.run(['--literal-pathspecs', 'rev-list', `${tip}..${base}`, '--', folder]);
  for (const commit of own.size > 0 ? commits.split('\n').filter(Boolean) : [])
    if (!(await changed(commit, tip)).some((path) => own.has(path))) return true;
  return false;
}

/** Whether the base took the spec since the branch left it, though not as the branch has it now. */
async function isOvertaken(git: Git, tip: string, base: string | null, folder: string): Promise<boolean> {
  const fork = base && (await git.ask(['merge-base', base, tip]));
  if (!base || !fork) return false;
  const differs = async (path: string) => (await git.idAt(base, path)) !== (await git.idAt(fork, path));
  return differs((await git.idAt(fork, folder)) ? `${folder}/${SPEC_FILE}` : folder);
}

/** The branch with all that is here and on origin. If the two conflict, as it is here. */
async function mergedWithOrigin(git: Git, local: string, remote: string, at: Date): Promise<string> {
  if (await git.isAncestor(local, remote)) return remote;
  if (await git.isAncestor(remote, local)) return local;
  const tree = await git.ask(['merge-tree', '--write-tree', local, remote]);
  const message = 'docs: merge the edits made on origin';
  return tree ? commitFiles(git, { parent: local, merged: remote, tree, files: {}, message, at }) : local;
}

/**
 * The parents of the branch's next commit. One that is gone or merged starts anew from the base. After a squash or a
 * rebase, a tip that origin may still have is a second parent, so that no push needs force.
 */
async function startOf(
  git: Git,
  branch: string,
  folder: string,
  base: string | null,
  at: Date,
): Promise<{ parent: string | null; merged?: string }> {
  const local = await git.commitOf(`refs/heads/${branch}`);
  const isKnown = local ?? (await git.commitOf(`${git.origin.tracking}/${branch}`));
  const remote = isKnown && (await fetchBranch(git, branch));
  const tip = local && remote ? await mergedWithOrigin(git, local, remote, at) : (local ?? remote);
  if (!tip) return { parent: base };
  const isWhole = await isMerged(git, tip, base, folder);
  if (!isWhole && !(await isOvertaken(git, tip, base, folder))) return { parent: tip };
  const isKept = base && (remote || !isWhole) && !(await git.isAncestor(tip, base));
  return isKept ? { parent: base, merged: tip } : { parent: base };
}

/** The base, or origin's if that `holds` what is sought: nobody need have pulled a merge into the bot's checkout. */
export async function baseWith(
  git: Git,
  { config, baseCommit }: OpenRepo,
  holds: (commit: string) => Promise<unknown>,
): Promise<string | null> {
  if (config.kind === 'url' && !config.standIn) return baseCommit;
  const name =
    config.baseBranch ??
    (config.standIn && (await git.in(config.standIn.remote).ask(['branch', '--show-current']))) ??
    (await git.ask(['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD']))?.replace(
      'refs/remotes/origin/',
      '',
    ) ??
    (await git.ask(['branch', '--show-current']));
  const remote = name && (await fetchBranch(git, name));
  if (!remote || (baseCommit && (await git.isAncestor(remote, baseCommit)))) return baseCommit;
  return (await holds(remote)) ? remote : baseCommit;
}

/** The newest base that the spec may have been merged into. */
export const specBase = async (git: Git, repo: OpenRepo, id: string): Promise<string | null> =>
  repo.config.specBranch === false
    ? repo.baseCommit
    : baseWith(git, repo, (commit) => git.idAt(commit, specFolderOf(repo.config, id)));

/** The text of the plan in the spec's folder: on its branch, or else where that was merged. */
export async function specTasks(git: Git, repo: OpenRepo, id: string): Promise<string | undefined> {
  const path = `${specFolderOf(repo.config, id)}/${PLAN_FILE}`;
  const branch = specBranchOf(id);
  for (const commit of [
    `refs/heads/${branch}`,
    `${git.origin.tracking}/${branch}`,
    await specBase(git, repo, id),
  ]) {
    const text = await textAt(git, commit, path);
    if (text !== undefined) return text;
  }
  return undefined;
}

/** The documents and `spec.json`, unless the folder has them already. What people committed there is merged in. */
async function specFiles(
  git: Git,
  tip: string | null,
  folder: string,
  id: string,
  { documents, edition, before }: SpecChange,
): Promise<Record<string, string | null>> {
  const read = (commit: string | null, name: string) => textAt(git, commit, `${folder}/${name}`);
  const known = countedSchema.safeParse(await read(tip, SPEC_FILE)).data?.amendments.length;
  const behind = edition && known !== undefined ? edition.amendments.length - known : undefined;
  if (behind !== undefined && behind <= 0) return {};
  // A branch that missed an amendment isn't at `before`, but where the bot last wrote to it.
  const lastWritten =
    tip && behind !== undefined && (behind > 1 || !before)
      ? await git.run(['--literal-pathspecs', 'rev-list', '-1', tip, '--', `${folder}/${SPEC_FILE}`])
      : undefined;

  const changed = edition?.amendments.slice(known).flatMap((amendment) => amendment.changed);
  const files: Record<string, string | null> = {};
  for (const key of documentsSchema.keyof().options) {
    const name = DOCUMENT_FILES[key];
    const [found, wanted] = [await read(tip, name), documents[key]];
    const written = lastWritten ? await read(lastWritten, name) : (before ?? documents)[key];
    const base = written && found ? withMarksFilled(written, found) : written;
    if (found === undefined || found === base) files[name] = wanted;
    else if (wanted !== null)
      files[name] = (await mergeText(base ?? '', found, wanted, { prefer: 'amendment', changed })) ?? wanted;
  }
  if (edition)
    files[SPEC_FILE] = toJson(
      specFileSchema.parse({ format_version: SPEC_FILE_FORMAT_VERSION, id, ...edition }),
    );
  return files;
}

/**
 * Brings `spec/<id>` up to date, with no index or checkout involved. The session's own branch doesn't depend on
 * it, so what is in its way is reported and not thrown. Safe to run twice. Needs the repository's lock.
 */
export async function commitSpec(
  git: Git,
  { config, root, baseCommit }: OpenRepo,
  layout: RepoLayout,
  change: SpecChange,
): Promise<SpecBranchResult> {
  if (config.specBranch === false) return {};
  const branch = specBranchOf(layout.sessionId);
  const folder = specFolderOf(config, layout.sessionId);
  const ref = `refs/heads/${branch}`;
  try {
    const old = await git.commitOf(ref);
    const { parent, merged } = await startOf(git, branch, folder, baseCommit, change.at);
    const named = await specFiles(git, parent, folder, layout.sessionId, change);
    if (change.tasks)
      named[PLAN_FILE] =
        `${withoutFolders(change.tasks, [layout.docsDir, layout.worktree, root]).trimEnd()}\n`;
    const files = Object.fromEntries(
      Object.entries(named).map(([name, text]) => [`${folder}/${name}`, text]),
    );
    const commit = await commitFiles(git, { parent, merged, files, message: change.message, at: change.at });
    if (parent && (await git.hasSameFiles(parent, commit)))
      return old ? { specBranch: { branch, folder } } : {};

    // Moving a branch under a checkout would show there as the reverse of the commit.
    if (await checkoutOf(git, branch))
      throw new Refusal('It is checked out. Switch to another branch, and the next amendment catches it up.');
    if (old) await git.run(['update-ref', ref, commit, old]).catch(refuseWith("I couldn't move it."));
    else await createBranch(git, branch, commit);
    return { specBranch: { branch, folder } };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { specBranchError: `I didn't write to ${branch}. ${error.message}` };
  }
}
