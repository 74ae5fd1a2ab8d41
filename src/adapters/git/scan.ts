import { readdir } from 'node:fs/promises';
import { posix } from 'node:path';
import type { RepoContext } from '../../../schemas/repo.js';
import { readTextFile } from '../files/read.js';
import { confine } from './confine.js';
import type { Git } from './git.js';
import { MANIFESTS, readManifest, type ManifestFacts } from './manifests.js';
import { isProductFolder, parentOf, shallowestFirst } from './projects.js';
import { introduction, rulesIn, shorten } from './prose.js';
import type { OpenRepo } from './repositories.js';
import { isSecretFile } from './secret-files.js';

const RULE_FILES = ['CLAUDE.md', 'AGENTS.md'];
const SOURCE_FOLDERS = ['src', 'lib', 'app'];
/** What it is built with isn't the product's stack. */
const DOCS_SITE = /(?:^|\/)(?:docs?|documentation)(?:\/|$)/;
const MAX_RULES = 10;
const MAX_MARKDOWN_FILES = 20;
const MAX_ENTRIES_PER_FOLDER = 50;
const MAX_PROJECTS = 40;
const MAX_COMMITS = 10;
const MAX_SUBJECT_LENGTH = 200;

/** The context is a help, not a need: a file that is missing, unreadable, huge or outside is passed over. */
export function readIfThere(root: string, file: string): Promise<string | undefined> {
  return confine(root, file)
    .then((path) => (isSecretFile(path) ? undefined : readTextFile(path)))
    .catch(() => undefined);
}

export async function listFolder(root: string, folder: string): Promise<string[]> {
  const entries = await confine(root, folder)
    .then((path) => readdir(path, { withFileTypes: true }))
    .catch(() => []);
  return entries
    .filter(({ name }) => !/^(\.|__pycache__$|node_modules$)/.test(name))
    .map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name))
    .sort();
}

function firstOfEach<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  return items.filter((item, index) => items.findIndex((other) => keyOf(other) === keyOf(item)) === index);
}

type Project = ManifestFacts & { file: string };

async function readProject(root: string, folder: string): Promise<Project[]> {
  const names = await listFolder(root, folder || '.');
  const found: Project[] = [];
  for (const manifest of MANIFESTS.filter(({ file }) => names.includes(file))) {
    const file = posix.join(folder, manifest.file);
    const text = await readIfThere(root, file);
    if (text !== undefined) found.push({ ...readManifest(manifest, text, file), file });
  }
  const language = found[0]?.stack[0];
  if (language?.name === 'JavaScript' && names.includes('tsconfig.json')) {
    Object.assign(language, { name: 'TypeScript', file: posix.join(folder, 'tsconfig.json') });
  }
  // A package.json that only holds a formatter doesn't make a Django project a JavaScript one.
  return found.toSorted((a, b) => b.stack.length - a.stack.length);
}

async function readConventions(root: string): Promise<RepoContext['conventions']> {
  const rules: RepoContext['conventions'] = [];
  for (const file of RULE_FILES) {
    const found = ((await rulesIn((await readIfThere(root, file)) ?? '')) ?? []).slice(0, MAX_RULES);
    rules.push(...found.map((text) => ({ text, file })));
  }
  return firstOfEach(rules, ({ text }) => text).slice(0, MAX_RULES);
}

/** The Markdown files and the sub-projects' folders, shallowest first. Only what is tracked, and no dependency. */
async function tracked(git: Git): Promise<{ markdown: string[]; folders: string[] }> {
  const patterns = [':(icase)*.md', ...MANIFESTS.map(({ file }) => `*/${file}`)];
  const listing = (await git.ask(['ls-files', '-z', '--deduplicate', '--', ...patterns])) ?? '';
  const paths = shallowestFirst(
    listing.split('\0').filter((path) => path && !/(^|\/)(node_modules|vendor)\//.test(path)),
  );
  const isMarkdown = (path: string): boolean => /\.md$/i.test(path);
  const folders = new Set(paths.filter((path) => !isMarkdown(path)).map(parentOf));
  return {
    markdown: paths.filter(isMarkdown).slice(0, MAX_MARKDOWN_FILES),
    folders: [...folders]
      .filter((folder) => isProductFolder(folder) && !DOCS_SITE.test(folder))
      .slice(0, MAX_PROJECTS),
  };
}

async function recentCommits(git: Git, from: string | null): Promise<string[]> {
  if (from === null) return [];
  const subjects = await git.run(['log', `-${MAX_COMMITS}`, '--format=%s', from, '--']);
  return subjects.split('\n').flatMap((subject) => (subject ? [subject.slice(0, MAX_SUBJECT_LENGTH)] : []));
}

/** Reads what the interview can use. It writes nothing, and runs nothing of the repository's. */
export async function scanRepository({ config, root, baseCommit }: OpenRepo, git: Git): Promise<RepoContext> {
  const [topFiles, top, { markdown, folders }, commits] = await Promise.all([
    listFolder(root, '.'),
    readProject(root, ''),
    tracked(git),
    recentCommits(git, baseCommit),
  ]);
  const below = (await Promise.all(folders.map((folder) => readProject(root, folder)))).flat();
  const manifests = [...top, ...below];
  const readme = topFiles.find((file) => /^readme(\.(md|markdown|txt|rst))?$/i.test(file));
  const description =
    top.find((manifest) => manifest.description)?.description ??
    (await introduction((readme && (await readIfThere(root, readme))) ?? ''));

  const stack = firstOfEach(
    manifests.flatMap((manifest) => manifest.stack),
    ({ name }) => name,
  );
  const modules = folders.map((folder) => `${folder}/`);
  for (const folder of SOURCE_FOLDERS) {
    const entries = (await listFolder(root, folder)).slice(0, MAX_ENTRIES_PER_FOLDER);
    modules.push(...entries.map((entry) => `${folder}/${entry}`));
  }
  return {
    name: config.name,
    commit: baseCommit ?? undefined,
    description: description === undefined ? null : shorten(description),
    stack: stack.toSorted((a, b) => Number(b.role === 'language') - Number(a.role === 'language')),
    testTools: [...new Set(manifests.flatMap(({ testTools }) => testTools))],
    conventions: await readConventions(root),
    markdownFiles: markdown,
    modules: [...new Set(modules)],
    recentCommits: commits,
    ...(below.length > 0 && {
      projects: manifests.map(({ file, stack: own, testTools }) => ({ file, stack: own, testTools })),
    }),
  };
}
