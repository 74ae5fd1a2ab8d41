import { existsSync } from 'node:fs';
import { lstat, readdir, readFile, rm } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { Refusal } from '../../refusal.js';
import { refuseWith, type Git } from './git.js';

interface Worktree {
  path: string;
  branch: string | undefined;
}

/** A worktree is locked with this reason until its checkout is whole, so a half-made one can be told apart. */
const unfinishedMark = (path: string): string => `discover-bot is setting up ${basename(path)}`;

/** A worktree moves here in one step before its files are deleted, so a half-deleted one can be told apart. */
const trashOf = (path: string): string => `${path}.removing`;

/** The main checkout comes first. */
export async function listWorktrees(git: Git): Promise<Worktree[]> {
  const listing = await git.run(['worktree', 'list', '--porcelain']);
  return listing.split('\n\n').flatMap((record) => {
    const lines = record.split('\n');
    const field = (prefix: string) => lines.find((line) => line.startsWith(prefix))?.slice(prefix.length);
    const path = field('worktree ');
    return path ? [{ path, branch: field('branch refs/heads/') }] : [];
  });
}

/** The folder where `branch` is checked out, if there is one. */
export async function checkoutOf(git: Git, branch: string): Promise<string | undefined> {
  return (await listWorktrees(git)).find((each) => each.branch === branch && existsSync(each.path))?.path;
}

const erase = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 5 });

/** Deletes a worktree that is half made or in the trash. git can't: it refuses one that it can't read. */
export async function discardUnfinished(git: Git, path: string): Promise<void> {
  await erase(trashOf(path));
  const registry = join(await git.commonDir(), 'worktrees');
  for (const id of await readdir(registry).catch(() => [])) {
    const read = async (name: string) =>
      (await readFile(join(registry, id, name), 'utf8').catch(() => '')).trim();
    if ((await read('locked')) === unfinishedMark(path)) await erase(path);
    else if (resolve(registry, id, await read('gitdir')) !== join(trashOf(path), '.git')) continue;
    await erase(join(registry, id));
  }
}

async function isVacant(path: string): Promise<boolean> {
  const found = await lstat(path).catch(() => undefined);
  return !found || (found.isDirectory() && (await readdir(path)).length === 0);
}

/** Checks `branch` out at `path`, unless it is there already. Call it under the repository's lock. */
export async function addWorktree(git: Git, path: string, branch: string): Promise<void> {
  await discardUnfinished(git, path);
  const worktrees = await listWorktrees(git);
  const here = worktrees.find((worktree) => worktree.path === path);
  if (here && existsSync(path)) {
    if (here.branch === branch) return;
    throw new Refusal(
      `The worktree ${path} isn't on ${branch}. Switch it back to that branch and try again.`,
    );
  }
  const elsewhere = worktrees.find((worktree) => worktree !== here && worktree.branch === branch);
  if (elsewhere) {
    throw new Refusal(
      `${branch} is checked out in ${elsewhere.path}. Switch that to another branch and try again.`,
    );
  }
  if (!(await isVacant(path))) {
    throw new Refusal(`${path} is in the way of the worktree. Move it away and try again.`);
  }
  // Someone deleted the folder by hand, and git still has it registered.
  if (here) await git.run(['worktree', 'remove', path]);
  await git
    .run(['worktree', 'add', '--quiet', '--lock', '--reason', unfinishedMark(path), path, branch])
    .catch(refuseWith(`I couldn't make the worktree ${path}.`));
  await git.run(['worktree', 'unlock', path]);
}

/** Removes a worktree that holds nothing of its own, and keeps its branch. Gives the files that stopped it. */
export async function removeWorktree(git: Git, path: string): Promise<string[]> {
  await discardUnfinished(git, path);
  const here = (await listWorktrees(git)).find((worktree) => worktree.path === path);
  if (!here) {
    if (await isVacant(path)) return [];
    throw new Refusal(`${path} isn't a worktree of this repository, so I left it alone.`);
  }
  if (existsSync(path)) {
    if (here.branch === undefined) {
      throw new Refusal(`${path} isn't on a branch, so removing it could lose commits. I left it alone.`);
    }
    // Ignored files count: git would delete someone's .env without a word.
    const status = await git
      .in(path)
      .run(['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignored=matching']);
    const changed = status.split('\0').flatMap((entry) => (entry ? [entry.slice(3)] : []));
    const kept: string[] = [];
    for (const file of changed) {
      if (!file.endsWith('/') || !(await isVacant(join(path, file)))) kept.push(file);
    }
    if (kept.length > 0) return kept;
  }
  // Like `remove`, `move` refuses a worktree that is locked or has submodules.
  const command = existsSync(path) ? ['move', path, trashOf(path)] : ['remove', path];
  await git.run(['worktree', ...command]).catch(refuseWith(`I couldn't remove ${path}.`));
  await discardUnfinished(git, path);
  return [];
}
