/** Takes words out of the commits that the bot has made and not pushed. */
import { z } from 'zod';
import { json } from '../../../schemas/stored.js';
import { toJson } from '../../adapters/files/write.js';
import { commitFiles } from '../../adapters/git/commit.js';
import { type Git, refuseWith } from '../../adapters/git/git.js';
import { checkoutOf } from '../../adapters/git/worktree.js';
import { Refusal } from '../../refusal.js';
import { dropQuotations, type Prints, withoutQuotations } from '../../text/prints.js';
import { fetchBranch } from '../handoff/commit-on-branch.js';
import { SPEC_FOLDER } from '../../../schemas/config.js';
import type { RepoConfig } from '../../../schemas/settings.js';
import { sessionLine } from '../handoff/branch.js';
import type { RepoLayout } from '../handoff/names.js';

const OWN_SUBJECT =
  /^(?:chore: (?:initialize|reopen|transition to|plan the tasks of|merge origin)|docs: (?:add the spec of|amend the spec of|export|merge the edits))\b/;

interface Commit {
  id: string;
  parents: string[];
  message: string;
  at: Date;
  isOwn: boolean;
}

interface SessionBranch {
  name: string;
  /** Arguments to `git rev-list` that find the session's commits. The oldest is where the branch began. */
  search: string[];
  /** The bot's own checkout of it, which moves with it. */
  worktree?: string;
}

/** A JSON file keeps its keys and ids. */
export function fileWithout(path: string, text: string, prints: Prints): string {
  const parsed = path.endsWith('.json') ? json(z.unknown()).safeParse(text) : undefined;
  if (!parsed?.success) return withoutQuotations(text, prints);
  return dropQuotations(parsed.data, prints) ? toJson(parsed.data) : text;
}

/** The bot signs with the host's git identity, so its commits are known by their subject and their one UTC date. */
async function readCommit(git: Git, id: string): Promise<Commit> {
  const format = '--format=%P%x00%ae %ai%x00%ce %ci%x00%ct%x00%B';
  const fields = (await git.run(['log', '-1', '--no-show-signature', format, id, '--'])).split('\0');
  const [parents = '', author = '', committer, seconds, message = ''] = fields;
  return {
    id,
    parents: parents.split(' ').filter(Boolean),
    message: message.trimEnd(),
    at: new Date(Number(seconds) * 1000),
    isOwn: author === committer && author.endsWith('+0000') && OWN_SUBJECT.test(message),
  };
}

async function pathsOf(git: Git, { id }: Commit): Promise<string[]> {
  const only = ['-r', '--root', '--no-commit-id', '--name-only', '-z'];
  return (await git.run(['diff-tree', ...only, id])).split('\0').filter(Boolean);
}

/** Those of a commit's files that quote the words, without them. */
async function cleanedFiles(git: Git, { id }: Commit, paths: Iterable<string>, prints: Prints) {
  const files: Record<string, string> = {};
  for (const path of paths) {
    const blob = await git.ask(['rev-parse', '--verify', '--quiet', `${id}:${path}`]);
    if (!blob) continue;
    const text = await git.run(['cat-file', 'blob', blob], { whole: true });
    const cleaned = fileWithout(path, text, prints);
    if (cleaned !== text) files[path] = cleaned;
  }
  return files;
}

async function move(git: Git, { name, worktree }: SessionBranch, from: string, to: string): Promise<void> {
  const checkout = await checkoutOf(git, name);
  if (checkout && checkout !== worktree)
    throw new Refusal(`${name} is checked out in ${checkout}. Switch that to another branch and try again.`);
  await (
    checkout
      ? git.in(checkout).run(['reset', '--quiet', '--keep', to])
      : git.run(['update-ref', `refs/heads/${name}`, to, from])
  ).catch(refuseWith(`I left ${name} as it was, so that nobody's changes are overwritten.`));
}

/**
 * `isOut`: origin has the words already. `isBuiltOn`: someone else's commit stands on an unpushed one that holds them,
 * so nothing is changed. Safe to run twice. Needs the repository's lock.
 */
async function cleanBranch(
  git: Git,
  branch: SessionBranch,
  prints: Prints,
): Promise<{ isOut: boolean; isBuiltOn: boolean }> {
  const list = async (...args: string[]): Promise<string[]> =>
    (await git.run(['--literal-pathspecs', 'rev-list', '--topo-order', '--reverse', ...args]))
      .split('\n')
      .filter(Boolean);
  const result = { isOut: false, isBuiltOn: false };
  const tip = await git.commitOf(`refs/heads/${branch.name}`);
  const [first] = tip ? await list(tip, ...branch.search) : [];
  if (!tip || !first) return result;
  await fetchBranch(git, branch.name);
  const range = [tip, '--not', `${first}^@`];
  const unpushed = new Set(await list(...range, `--glob=${git.origin.tracking}/*`, '--'));

  const paths = new Set<string>();
  const replaced = new Map<string, string>();
  for (const id of await list(...range, '--')) {
    const commit = await readCommit(git, id);
    const own = commit.isOwn ? await pathsOf(git, commit) : [];
    for (const path of own) paths.add(path);
    const isQuoting = Object.keys(await cleanedFiles(git, commit, own, prints)).length > 0;
    if (!unpushed.has(id)) result.isOut ||= isQuoting;
    else if (isQuoting || commit.parents.some((parent) => replaced.has(parent))) {
      if (!commit.isOwn) return { ...result, isBuiltOn: true };
      const [parent = null, merged] = commit.parents.map((each) => replaced.get(each) ?? each);
      const files = await cleanedFiles(git, commit, paths, prints);
      const { message, at } = commit;
      replaced.set(id, await commitFiles(git, { parent, merged, tree: `${id}^{tree}`, files, message, at }));
    }
  }
  const cleaned = replaced.get(tip);
  if (cleaned) await move(git, branch, tip, cleaned);
  return result;
}

/** Cleans the session's branch and the spec's, and names those that still hold the words. */
export async function cleanHistory(
  git: Git,
  { specFolder = SPEC_FOLDER }: RepoConfig,
  { branch, worktree, sessionId }: RepoLayout,
  prints: Prints,
): Promise<{ out: string[]; builtOn: string[] }> {
  const branches: SessionBranch[] = [
    { name: branch, worktree, search: ['--fixed-strings', `--grep=${sessionLine(sessionId)}`, '--'] },
    { name: `spec/${sessionId}`, search: ['--', `${specFolder}/${sessionId}`] },
  ];
  const [out, builtOn]: [string[], string[]] = [[], []];
  for (const each of branches) {
    const { isOut, isBuiltOn } = await cleanBranch(git, each, prints);
    if (isOut) out.push(each.name);
    if (isBuiltOn) builtOn.push(each.name);
  }
  return { out, builtOn };
}
