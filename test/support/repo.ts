import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** A new, empty folder. The global setup removes all of them when the run ends. */
export function temporaryFolder(): string {
  return realpathSync(mkdtempSync(join(process.env.TEST_RUN_FOLDER ?? tmpdir(), 't')));
}

/** Runs git as a developer would, whatever this machine's git settings are, and gives its trimmed output. */
export function git(dir: string, ...args: string[]): string {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...identity, ...args], {
    cwd: dir,
    encoding: 'utf8',
    stdio: 'pipe',
    env: { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' },
  }).trim();
}

/**
 * A repository called `shop`, on `main`, with `files` in one commit (with no files, it has no commit). It has
 * a temporary folder to itself, where its worktrees go.
 */
export function makeRepo(files: Record<string, string> = { 'README.md': '# Shop\n' }): string {
  const root = join(temporaryFolder(), 'shop');
  mkdirSync(root);
  git(root, 'init', '--initial-branch=main');
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  if (Object.keys(files).length > 0) {
    git(root, 'add', '--all', '--force');
    git(root, 'commit', '-m', 'Open the shop');
  }
  return root;
}
