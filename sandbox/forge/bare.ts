import { execFile } from 'node:child_process';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Denied, type MergeStyle, type PullRequest } from './model.js';

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/** Where a repository's default branch comes from. The checkout is only read, and needn't exist yet. */
export interface Seed {
  checkout: string;
  /** The first of these that exists is followed. */
  refs: string[];
}

/** Runs git without the user's settings, and with no way to reach another machine. */
async function git(dir: string, ...args: string[]): Promise<string> {
  const env = {
    PATH: process.env.PATH,
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ALLOW_PROTOCOL: 'file',
  };
  const run = promisify(execFile)('git', ['-C', dir, ...args], { env, maxBuffer: MAX_OUTPUT_BYTES });
  return (await run).stdout.replace(/\n$/, '');
}

const ask = (dir: string, ...args: string[]): Promise<string | undefined> =>
  git(dir, ...args).catch(() => undefined);

/** The git side of a repository on the forge. */
export class Bare {
  defaultBranch = 'main';
  private synced: string | undefined;

  constructor(
    readonly dir: string,
    private readonly seed: Seed | undefined,
  ) {}

  async create(): Promise<void> {
    await mkdir(this.dir, { recursive: true, mode: 0o700 });
    await git(this.dir, 'init', '--bare', `--initial-branch=${this.defaultBranch}`);
    await git(this.dir, 'config', 'receive.shallowUpdate', 'true');
    await git(this.dir, 'config', 'receive.autoGc', 'false');
    await this.sync();
  }

  /** Takes in what is new on the seed's branch, as if its owner had pushed. */
  async sync(): Promise<void> {
    if (!this.seed) return;
    const { checkout, refs } = this.seed;
    for (const ref of refs) {
      const commit = await ask(checkout, 'rev-parse', '--verify', '--quiet', `${ref}^{commit}`);
      if (!commit) continue;
      if (!this.synced) await this.start(checkout, ref, commit);
      else if (commit !== this.synced) await this.follow(commit);
      this.synced = commit;
      return;
    }
  }

  /** Each branch's tip. */
  async branches(): Promise<Map<string, string>> {
    const lines = await git(
      this.dir,
      'for-each-ref',
      '--format=%(objectname) %(refname:strip=2)',
      'refs/heads',
    );
    return new Map([...lines.matchAll(/^(\w+) (.+)$/gm)].map(([, commit = '', name = '']) => [name, commit]));
  }

  async deleteBranch(name: string): Promise<void> {
    await git(this.dir, 'update-ref', '-d', `refs/heads/${name}`);
  }

  /** The files that a request adds or changes. */
  async changedFiles({ baseCommit, headCommit }: PullRequest): Promise<string[]> {
    const range = `${baseCommit}...${headCommit}`;
    const names = await ask(this.dir, 'diff', '--name-only', '--diff-filter=d', '-z', range, '--');
    return names?.split('\0').filter(Boolean) ?? [];
  }

  /** A file's text, or the names in a folder. */
  async read(commit: string, path: string): Promise<string | string[] | undefined> {
    const object = `${commit}:${path}`;
    const type = await ask(this.dir, 'cat-file', '-t', object);
    if (type === 'blob') return git(this.dir, 'cat-file', 'blob', object);
    if (type !== 'tree') return undefined;
    return (await git(this.dir, 'ls-tree', '-z', '--name-only', object)).split('\0').filter(Boolean);
  }

  /** Moves the base, and gives its new tip. */
  async merge(request: PullRequest, style: MergeStyle, by: string): Promise<string> {
    const { base, baseCommit, headCommit, title, number } = request;
    const commit = await this.joined(baseCommit, headCommit, { style, by, message: `${title} (#${number})` });
    if (!commit) throw new Denied(409, `git can't merge this into ${base}. It may have conflicts.`);
    await git(this.dir, 'update-ref', `refs/heads/${base}`, commit, baseCommit);
    return commit;
  }

  /** The checkout's objects are borrowed, so a large repository isn't copied. */
  private async start(checkout: string, ref: string, commit: string): Promise<void> {
    const fullName = await git(checkout, 'rev-parse', '--symbolic-full-name', ref);
    const objects = await git(checkout, 'rev-parse', '--path-format=absolute', '--git-path', 'objects');
    const shallow = await readFile(join(objects, '..', 'shallow')).catch(() => undefined);
    await writeFile(join(this.dir, 'objects', 'info', 'alternates'), `${objects}\n`);
    if (shallow) await writeFile(join(this.dir, 'shallow'), shallow);
    this.defaultBranch = /^refs\/(?:heads|remotes\/origin)\/(.+)$/.exec(fullName)?.[1] ?? 'main';
    await git(this.dir, 'symbolic-ref', 'HEAD', `refs/heads/${this.defaultBranch}`);
    // A branch from an earlier run may hold merges that the checkout lacks.
    if (await ask(this.dir, 'rev-parse', '--verify', '--quiet', 'HEAD^{commit}')) await this.follow(commit);
    else await git(this.dir, 'update-ref', 'HEAD', commit);
  }

  private async follow(commit: string): Promise<void> {
    const tip = await git(this.dir, 'rev-parse', 'HEAD');
    const shared = await ask(this.dir, 'merge-base', tip, commit);
    if (shared === commit) return;
    const how = { style: 'merge', by: 'sandbox', message: 'Take in the checkout’s commits' } as const;
    const next = shared === tip ? commit : await this.joined(tip, commit, how);
    if (next) await git(this.dir, 'update-ref', 'HEAD', next, tip);
  }

  /** A commit with the work of both, unless they conflict. */
  private async joined(
    base: string,
    head: string,
    { style, by, message }: { style: MergeStyle; by: string; message: string },
  ): Promise<string | undefined> {
    const tree = await ask(this.dir, 'merge-tree', '--write-tree', base, head);
    const identity = ['-c', `user.name=${by}`, '-c', 'user.email=sandbox@example.com'];
    const parents = ['-p', base, ...(style === 'merge' ? ['-p', head] : [])];
    return tree && git(this.dir, ...identity, 'commit-tree', tree, ...parents, '-m', message);
  }
}
