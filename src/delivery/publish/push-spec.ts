import type { ForgeAccess } from '../../../schemas/forge.js';
import { commitFiles } from '../../adapters/git/commit.js';
import { refuseWith, type Git } from '../../adapters/git/git.js';
import { Refusal } from '../../refusal.js';

type Env = Record<string, string>;

/** Gives git the token through its environment, for an origin on the forge's own site that has no credentials. */
export function tokenForGit(origin: string | undefined, access: ForgeAccess | undefined): Env {
  if (!access || !origin || !URL.canParse(origin)) return {};
  const url = new URL(origin);
  const site = new URL(access.apiUrl).origin.replace(/^https:\/\/api\.github\.com$/, 'https://github.com');
  if (url.origin !== site || url.username) return {};
  return {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `http.${site}/.extraHeader`,
    GIT_CONFIG_VALUE_0: `Authorization: Basic ${btoa(`x-access-token:${access.token}`)}`,
  };
}

/** The branch's tip on origin right now, if it is there. */
export async function fetchTip(git: Git, branch: string, env: Env): Promise<string | undefined> {
  const [ref, tracking] = [`refs/heads/${branch}`, `${git.origin.tracking}/${branch}`];
  const unreachable = refuseWith("I couldn't read from origin.");
  if ((await git.run(['ls-remote', git.origin.remote, ref], { env }).catch(unreachable)) === '')
    return undefined;
  const only = ['--quiet', '--no-tags', '--no-write-fetch-head', '--recurse-submodules=no'];
  await git.run(['fetch', ...only, git.origin.remote, `+${ref}:${tracking}`], { env }).catch(unreachable);
  return git.commitOf(tracking);
}

/** Whether the history of `holder` has had the folder as it is at `commit`, as after a squash or a rebase. */
export async function hasHad(git: Git, holder: string, commit: string, folder: string): Promise<boolean> {
  const wanted = await git.idAt(commit, folder);
  const changes = await git.run(['--literal-pathspecs', 'rev-list', holder, '--', folder]);
  for (const change of changes.split('\n').filter(Boolean))
    if ((await git.idAt(change, folder)) === wanted) return true;
  return false;
}

interface SpecPush {
  branch: string;
  folder: string;
  env: Env;
  at: Date;
}

/** A commit that has the branch's work and can follow what is on origin, so that no push is forced. */
async function onTopOf(git: Git, local: string, remote: string, push: SpecPush): Promise<string> {
  const { branch, folder, at } = push;
  if (await git.isAncestor(remote, local)) return local;
  if (await git.isAncestor(local, remote)) return remote;
  const tree = (await hasHad(git, local, remote, folder))
    ? `${local}^{tree}`
    : await git.ask(['merge-tree', '--write-tree', local, remote]);
  if (tree === undefined)
    throw new Refusal(`${branch} has commits here and on origin that I can't merge. Merge them by hand.`);
  const message = `chore: merge origin/${branch}`;
  return commitFiles(git, { parent: local, merged: remote, tree, files: {}, message, at });
}

/** Pushes the spec's branch and nothing else. Safe to run twice. Needs the repository's lock. */
export async function pushSpec(git: Git, local: string, push: SpecPush): Promise<void> {
  const { branch, folder, env } = push;
  const remote = await fetchTip(git, branch, env);
  const outside = ['--', '.', `:(exclude,literal)${folder}`];
  if (
    await git.run([
      'rev-list',
      '-1',
      '--no-merges',
      local,
      '--not',
      `--glob=${git.origin.tracking}/*`,
      ...outside,
    ])
  )
    throw new Refusal(
      `${branch} stands on commits that aren't on origin, and pushing it would publish them. Whoever made them can push them first.`,
    );
  const commit = remote ? await onTopOf(git, local, remote, push) : local;
  const only = ['--quiet', '--no-follow-tags', '--recurse-submodules=no'];
  await git
    .run(['push', ...only, git.origin.remote, `${commit}:refs/heads/${branch}`], { env })
    .catch(refuseWith(`The push of ${branch} failed.`));
}
