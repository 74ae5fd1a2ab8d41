import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { RepoConfig } from '../schemas/settings.js';
import { Git } from '../src/repo/git.js';

const NAME = 'larkspur-tea';
/** This file runs from `dist/cli` once built, and from `cli` under tsx. */
const EXAMPLES = fileURLToPath(
  new URL(`${import.meta.url.endsWith('.ts') ? '..' : '../..'}/examples`, import.meta.url),
);

/** A short history for the scan to read: each commit's subject, and what it adds. */
const COMMITS: [subject: string, ...paths: string[]][] = [
  ['Set up the shop', 'README.md', 'AGENTS.md', 'package.json', 'migrations', 'src/database.ts'],
  ['List the teas that are in stock', 'src/catalog'],
  ['Make shipping free from 40 euros', 'src/cart', 'test', 'docs'],
  ['Add research on six suppliers', 'runs'],
  ['Take card payments through Stripe', '.'],
];

/** The example shop as a git repository in `folder`. It is made once, so earlier branches stay. */
export async function sampleRepository(folder: string): Promise<RepoConfig> {
  const root = join(folder, NAME);
  await (existsSync(root) ? addRuns(root) : create(folder, root));
  return { name: NAME, kind: 'path', source: root, push: false, channels: ['*'] };
}

/** Adds the example discovery files that are missing, and keeps edits and selections. */
function addRuns(root: string): Promise<void> {
  return cp(join(EXAMPLES, 'runs'), join(root, 'runs'), { recursive: true, force: false });
}

async function create(folder: string, root: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const draft = await mkdtemp(`${root}-draft-`);
  try {
    await cp(join(EXAMPLES, 'web-shop'), draft, { recursive: true });
    await addRuns(draft);
    const git = new Git(draft);
    await git.run(['init', '--initial-branch=main']);
    for (const [subject, ...paths] of COMMITS) {
      await git.run(['add', '--force', '--', ...paths]);
      await git.run([
        '-c',
        'user.name=Larkspur Tea',
        '-c',
        'user.email=shop@example.com',
        'commit',
        '--no-gpg-sign',
        '-m',
        subject,
      ]);
    }
    await rename(draft, root);
  } catch (error) {
    // Another sandbox may have made it in the meantime.
    if (!existsSync(root)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
