import type { GoalContext } from '../../../../schemas/goal-jobs.js';
import { MANIFESTS, readManifest } from '../../../adapters/git/manifests.js';
import { introduction, shorten } from '../../../adapters/git/prose.js';
import { listFolder, readIfThere } from '../../../adapters/git/scan.js';
import { counted, listed } from '../../../text/phrases.js';
import { GOAL_PATH } from './goal-file.js';
import { mentionsIn } from './mentions.js';

const MAX_DOCUMENTS = 20;
const MAX_BLOCKS = 50;
const BLOCKS_NAMED = 5;
const MANIFEST_FILES = ['package.json', 'pyproject.toml'];

const PROSE_FILE = /\.(md|markdown|txt|rst|adoc)$/i;
const READ_FIRST = /^(phase-|spec)/i;
const HDL_ENDING = /\.(sv|v|vhdl?|scala)$/i;
const NOT_A_BLOCK = /^(includes?|inc|pkg|tb)$|_(pkg|tb)$|^tb_/i;

/** The README, then `phase-*` and `spec*` with what those folders hold, then the rest of the top of `docs/`. */
async function documentPaths(root: string): Promise<string[]> {
  const readmes = (await listFolder(root, '.')).filter((name) => /^readme[^/]*$/i.test(name));
  const top = await listFolder(root, 'docs');
  const paths: string[] = [];
  for (const name of top.filter((each) => READ_FIRST.test(each)).slice(0, MAX_DOCUMENTS)) {
    const inner = name.endsWith('/') ? await listFolder(root, `docs/${name}`) : [''];
    paths.push(...inner.slice(0, MAX_DOCUMENTS).map((file) => `docs/${name}${file}`));
  }
  paths.push(...top.filter((name) => !READ_FIRST.test(name)).map((name) => `docs/${name}`));
  // An earlier goal isn't evidence: someone who starts fresh has just set it aside.
  const documents = paths.filter((path) => PROSE_FILE.test(path) && path !== GOAL_PATH);
  return [...readmes.toSorted((a, b) => a.length - b.length), ...documents].slice(0, MAX_DOCUMENTS);
}

async function blocksIn(root: string): Promise<string[]> {
  const names = (await listFolder(root, 'rtl'))
    .filter((name) => name.endsWith('/') || HDL_ENDING.test(name))
    .map((name) => name.replace(/\/$/, '').replace(HDL_ENDING, ''));
  return [...new Set(names)].filter((name) => !NOT_A_BLOCK.test(name));
}

async function manifestDescription(root: string): Promise<string | undefined> {
  for (const manifest of MANIFESTS.filter(({ file }) => MANIFEST_FILES.includes(file))) {
    const text = await readIfThere(root, manifest.file);
    const description = text && readManifest(manifest, text).description;
    if (description) return description;
  }
  return undefined;
}

/** Reads what a hardware project says of itself. It writes nothing, and runs nothing of the project's. */
export async function scanProject(
  root: string,
): Promise<Pick<GoalContext, 'summary' | 'mentions' | 'blocks'>> {
  const documents: { file: string; text: string }[] = [];
  for (const file of await documentPaths(root))
    documents.push({ file, text: (await readIfThere(root, file)) ?? '' });
  const readme = documents.find(({ file }) => !file.includes('/'));
  const description = (await introduction(readme?.text ?? '')) ?? (await manifestDescription(root));
  const blocks = await blocksIn(root);
  const tests = await listFolder(root, 'tests');

  const more = blocks.length - BLOCKS_NAMED;
  const named = more > 0 ? [...blocks.slice(0, BLOCKS_NAMED), `${more} more`] : blocks;
  const sentences = [
    description && shorten(description).replace(/(?<![.!?…])$/, '.'),
    blocks.length > 0 && `rtl/ has ${listed(named)}.`,
    tests.length > 0 && `tests/ has ${counted(tests.length, 'entry', 'entries')}.`,
  ];
  return {
    summary: sentences.filter(Boolean).join(' '),
    mentions: mentionsIn(documents),
    blocks: blocks.slice(0, MAX_BLOCKS),
  };
}
