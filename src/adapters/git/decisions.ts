import { lstat, mkdir, realpath } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { readFileBytes } from '../files/read.js';
import { writeByRename } from '../files/write.js';
import { Refusal } from '../../refusal.js';
import { commitFiles } from './commit.js';
import { confine } from './confine.js';
import type { Git } from './git.js';
import { pushIf, type Push } from './push.js';
import type { OpenRepo } from './repositories.js';

const BRANCH = 'discover/decisions';
const LOCAL = `refs/heads/${BRANCH}`;
const REMOTE = `refs/remotes/origin/${BRANCH}`;
const PUSH_ATTEMPTS = 3;

export type DecisionCommit = Push & { branch: string };

/** The files that record what people decided, by their paths from the root. Use it under the repository's lock. */
export interface Decisions {
  /** Whether anything stands at the path, readable or not. */
  has(path: string): Promise<boolean>;
  /** Null if there is no file. Refuses a symlink. */
  read(path: string): Promise<Buffer | null>;
  /**
   * Sets each path to its text. Writing the same again changes nothing. If someone else pushes the same path
   * first, theirs stays, so read back. Null when the files went into the checkout.
   */
  write(files: Record<string, string>, note: { message: string; at: Date }): Promise<DecisionCommit | null>;
}

/** A checkout holds its own decisions. A clone of ours has them on a branch, since nobody sees its files. */
export async function openDecisions(repo: OpenRepo, git: Git): Promise<Decisions> {
  return repo.config.kind === 'url' ? decisionsOnBranch(repo, git) : decisionsInFolder(repo.root);
}

/** The path with its folders resolved and confined. Its last part is never followed. */
async function confinedPath(root: string, path: string): Promise<string> {
  return join(await confine(root, dirname(path)), basename(path));
}

export function decisionsInFolder(root: string): Decisions {
  async function plainFile(path: string): Promise<{ real: string; exists: boolean }> {
    const real = await confinedPath(root, path);
    const found = await lstat(real).catch(() => undefined);
    if (found && !found.isFile()) {
      const kind = found.isSymbolicLink() ? 'a symlink, which I never write through' : 'not a regular file';
      throw new Refusal(`${path} is ${kind}. Move it away and try again.`);
    }
    return { real: await confine(root, real), exists: found !== undefined };
  }
  return {
    has: async (path) => (await lstat(await confinedPath(root, path)).catch(() => undefined)) !== undefined,
    async read(path) {
      const { real, exists } = await plainFile(path);
      return exists ? readFileBytes(real, path) : null;
    },
    async write(files) {
      const checked = await Promise.all(
        Object.entries(files).map(async ([path, text]) => ({ ...(await plainFile(path)), path, text })),
      );
      for (const { real, path, text } of checked) {
        await mkdir(dirname(real), { recursive: true })
          .then(() => writeByRename(real, text))
          .catch((error: NodeJS.ErrnoException) => {
            if (!['EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST'].includes(error.code ?? '')) throw error;
            throw new Refusal(`I can't write ${path} (${error.code}). Check its folder and its permissions.`);
          });
      }
      return null;
    },
  };
}

/** The files that `tip` has added or changed since it parted from `other`. */
async function changedSince(git: Git, other: string | null, tip: string): Promise<Set<string>> {
  const fork = other && (await git.ask(['merge-base', other, tip]));
  const command = fork ? ['diff-tree', '--diff-filter=d', fork] : ['ls-tree'];
  const names = await git.run([...command, '-r', '-z', '--name-only', tip]);
  return new Set(names.split('\0').filter(Boolean));
}

/** Puts our branch on top of the remote's. Where both set a file the remote's stands, and ours is in the history. */
async function catchUp(git: Git): Promise<string | undefined> {
  const [local, remote] = await Promise.all([git.commitOf(LOCAL), git.commitOf(REMOTE)]);
  if (!remote || local === remote) return local;
  const fork = local && (await git.ask(['merge-base', local, remote]));
  if (fork === remote) return local;
  let tip = remote;
  if (local && fork !== local) {
    const theirs = await changedSince(git, local, remote);
    const files = new Map<string, Buffer>();
    for (const path of await changedSince(git, remote, local)) {
      if (!theirs.has(path)) files.set(path, await git.bytesOf(`${local}:${path}`));
    }
    const merge = { parent: remote, merged: local, message: 'chore: merge decisions', at: new Date() };
    tip = await commitFiles(git, { ...merge, files: Object.fromEntries(files) });
  }
  await git.run(['update-ref', LOCAL, tip]);
  return tip;
}

async function decisionsOnBranch({ root, config, baseCommit }: OpenRepo, git: Git): Promise<Decisions> {
  const checkout = decisionsInFolder(root);
  const inTree = async (path: string) => relative(await realpath(root), await confinedPath(root, path));
  let tip: string | undefined;
  /** The branch's copies of other files are only as new as its start, so those are read from the checkout. */
  let decided = new Set<string>();
  async function refresh(): Promise<void> {
    tip = await catchUp(git);
    decided = tip ? await changedSince(git, baseCommit, tip) : new Set();
  }

  async function push(): Promise<Push> {
    for (let attempt = 1; ; attempt++) {
      const result = await pushIf(config.push, git, BRANCH);
      if (result.pushError === null || attempt === PUSH_ATTEMPTS) return result;
      const refused = tip;
      await git.ask(['fetch', '--quiet', '--prune', 'origin']);
      await refresh();
      if (tip === refused) return result;
    }
  }

  async function read(path: string): Promise<Buffer | null> {
    const file = await inTree(path);
    return tip && decided.has(file) ? git.bytesOf(`${tip}:${file}`) : checkout.read(path);
  }

  await refresh();
  return {
    has: async (path) => decided.has(await inTree(path)) || checkout.has(path),
    read,
    async write(files, note) {
      const changes: [string, string][] = [];
      for (const [path, text] of Object.entries(files)) {
        if (!(await read(path))?.equals(Buffer.from(text))) changes.push([await inTree(path), text]);
      }
      if (changes.length > 0) {
        // A branch that has been merged goes on from the base.
        const isMerged = tip && baseCommit && (await git.isAncestor(tip, baseCommit));
        const parent = !tip || isMerged ? baseCommit : tip;
        const commit = await commitFiles(git, { ...note, parent, files: Object.fromEntries(changes) });
        await git.run(['update-ref', LOCAL, commit, tip ?? '']);
        await refresh();
      }
      return { branch: BRANCH, ...(await push()) };
    },
  };
}
