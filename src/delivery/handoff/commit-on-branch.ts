import { isDeepStrictEqual } from 'node:util';
import { toJson } from '../../adapters/files/write.js';
import { Refusal } from '../../refusal.js';
import { commitFiles } from '../../adapters/git/commit.js';
import { refuseWith, type Git } from '../../adapters/git/git.js';
import { pushIf, type Push } from '../../adapters/git/push.js';
import { checkoutOf } from '../../adapters/git/worktree.js';
import { listed } from '../../text/phrases.js';
import { readBranchState, STATE_FILE } from './branch.js';
import type { RepoLayout } from './names.js';

export interface BranchChange {
  /** By their paths from the repository's root. Called with the newest commit, so that it can build on it. */
  files: (tip: string) => Record<string, string | null> | Promise<Record<string, string | null>>;
  message: string;
  at: Date;
  push: boolean;
}

/** `adopt` writes each machine's own paths into the state, which is no reason for a conflict. */
async function merge(git: Git, layout: RepoLayout, local: string, remote: string, at: Date): Promise<string> {
  const ours = await readBranchState(git, local, layout);
  const theirs = await readBranchState(git, remote, layout);
  const { worktree, homerun_docs_dir, spec_paths } = ours;
  const state = { ...theirs, worktree, homerun_docs_dir, spec_paths };
  const message = `chore: merge origin/${layout.branch}`;
  const files = { [STATE_FILE]: toJson(state) };
  const aligned = await commitFiles(git, { parent: remote, files, message, at });
  const other = isDeepStrictEqual(state, ours) ? aligned : remote;
  const tree = await git.ask(['merge-tree', '--write-tree', '--allow-unrelated-histories', local, other]);
  if (tree === undefined) {
    throw new Refusal(
      `${layout.branch} has commits here and on origin that I can't merge. Merge them by hand and try again.`,
    );
  }
  return commitFiles(git, { parent: local, merged: remote, tree, files: {}, message, at });
}

/** The branch's tip on origin, or as it was last seen there if origin can't be reached. */
export async function fetchBranch(git: Git, branch: string): Promise<string | undefined> {
  await git.tryFetch(branch);
  return git.commitOf(`${git.origin.tracking}/${branch}`);
}

/** A commit with all that developers have committed here or pushed to origin. No branch is moved. */
export async function newestOfBranch(git: Git, layout: RepoLayout, at: Date): Promise<string> {
  const { branch } = layout;
  const remote = await fetchBranch(git, branch);
  const local = await git.commitOf(`refs/heads/${branch}`);
  if (local && remote) {
    if (await git.isAncestor(remote, local)) return local;
    return (await git.isAncestor(local, remote)) ? remote : merge(git, layout, local, remote, at);
  }
  const tip = local ?? remote;
  if (tip) return tip;
  throw new Refusal(`The branch ${branch} is gone. A plan, an amendment or an export starts it anew.`);
}

/** The worktree that must move with the branch, if any. Refuses if one of `paths` has uncommitted changes there. */
export async function freeWorktree(git: Git, layout: RepoLayout, paths: string[]): Promise<Git | undefined> {
  const { branch, worktree } = layout;
  const found = await checkoutOf(git, branch);
  if (!found) return undefined;
  if (found !== worktree)
    throw new Refusal(`${branch} is checked out in ${found}. Switch that to another branch and try again.`);
  const changed: string[] = [];
  for (const path of paths) {
    const status = ['--literal-pathspecs', 'status', '--porcelain', '--untracked-files=all', '--', path];
    if (await git.in(worktree).run(status)) changed.push(path);
  }
  if (changed.length === 0) return git.in(worktree);
  throw new Refusal(
    `The worktree has uncommitted changes to ${listed(changed)}, which I won't overwrite. Commit or remove them, then try again.`,
  );
}

/**
 * Commits files on the session's branch, on top of what developers have committed or pushed. The worktree, if
 * there is one, moves with the branch and keeps its uncommitted changes; if one is in the way, nothing changes.
 * Files that are already there make no commit, so it is safe to run twice. Needs the repository's lock.
 */
export async function commitOnBranch(
  git: Git,
  layout: RepoLayout,
  { files: filesAt, message, at, push }: BranchChange,
): Promise<Push & { tip: string }> {
  const ref = `refs/heads/${layout.branch}`;
  const before = await git.commitOf(ref);
  const parent = await newestOfBranch(git, layout, at);
  const files = await filesAt(parent);
  const commit = await commitFiles(git, { parent, files, message, at });
  const tip = (await git.hasSameFiles(parent, commit)) ? parent : commit;

  if (tip !== before) {
    const worktree = await freeWorktree(git, layout, Object.keys(files));
    const forward = ['--ff-only', '--no-autostash', '--no-overwrite-ignore', '--no-verify-signatures'];
    await (
      worktree?.run(['merge', '--quiet', ...forward, tip]) ?? git.run(['update-ref', ref, tip, before ?? ''])
    ).catch(refuseWith(`I left ${layout.branch} as it was, so that nobody's changes are overwritten.`));
  }
  return { tip, ...(await pushIf(push, git, layout.branch)) };
}
