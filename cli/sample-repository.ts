import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { RepoConfig } from '../schemas/settings.js';
import { Git } from '../src/adapters/git/git.js';
import { PACKAGE_ROOT } from './package-root.js';

const EXAMPLES = fileURLToPath(new URL('examples', PACKAGE_ROOT));

interface Sample {
  name: string;
  author: string;
  /** Folders of `examples/`, each with its place in the repository. */
  copies: Record<string, string>;
  /** A short history for the scan to read: each commit's subject, and what it adds. */
  commits: [subject: string, ...paths: string[]][];
}

const SHOP: Sample = {
  name: 'larkspur-tea',
  author: 'Larkspur Tea',
  copies: { 'web-shop': '.', runs: 'runs' },
  commits: [
    ['Set up the shop', 'README.md', 'AGENTS.md', 'package.json', 'migrations', 'src/database.ts'],
    ['List the teas that are in stock', 'src/catalog'],
    ['Make shipping free from 40 euros', 'src/cart', 'test', 'docs'],
    ['Add research on six suppliers', 'runs'],
    ['Take card payments through Stripe', '.'],
  ],
};

const CAMERA: Sample = {
  name: 'kestrel-soc',
  author: 'Kestrel',
  copies: { 'camera-soc': '.' },
  commits: [['Outline the image pipeline', '.']],
};

/** The example shop as a git repository in `folder`. It is made once, so earlier branches stay. */
export async function sampleRepository(folder: string): Promise<RepoConfig> {
  const root = join(folder, SHOP.name);
  await (existsSync(root) ? addRuns(root) : create(SHOP, folder, root));
  return { name: SHOP.name, kind: 'path', source: root, push: false, channels: ['*'] };
}

/** The example hardware project, likewise, for one channel. */
export async function hardwareRepository(folder: string, channel: string): Promise<RepoConfig> {
  const root = join(folder, CAMERA.name);
  if (!existsSync(root)) await create(CAMERA, folder, root);
  return { name: CAMERA.name, kind: 'path', source: root, push: false, channels: [channel] };
}

/** Adds the example discovery files that are missing, and keeps edits and selections. */
function addRuns(root: string): Promise<void> {
  return cp(join(EXAMPLES, 'runs'), join(root, 'runs'), { recursive: true, force: false });
}

async function create({ author, copies, commits }: Sample, folder: string, root: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const draft = await mkdtemp(`${root}-draft-`);
  try {
    for (const [from, to] of Object.entries(copies)) {
      await cp(join(EXAMPLES, from), join(draft, to), { recursive: true });
    }
    const git = new Git(draft);
    await git.run(['init', '--initial-branch=main']);
    const identity = ['-c', `user.name=${author}`, '-c', 'user.email=team@example.com'];
    for (const [subject, ...paths] of commits) {
      await git.run(['add', '--force', '--', ...paths]);
      await git.run([...identity, 'commit', '--no-gpg-sign', '-m', subject]);
    }
    await rename(draft, root);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
