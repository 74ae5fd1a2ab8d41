import { lstat, readFile, realpath, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Handoff } from '../../schemas/handoff.js';
import { amendedFiles, amendSubject } from './amend/workflow-files.js';
import { withFileLock } from '../adapters/files/lock.js';
import { toJson, writeByRename } from '../adapters/files/write.js';
import { shortHashOf } from '../text/hash.js';
import { checkPlan } from './plan/check.js';
import { readAt } from './session.js';
import { Refusal } from '../refusal.js';
import { commitFiles } from '../adapters/git/commit.js';
import { Git, refuseWith } from '../adapters/git/git.js';
import { discardUnfinished, listWorktrees } from '../adapters/git/worktree.js';
import {
  checkOut,
  commitState,
  createBranch,
  hasStateFile,
  readBranchState,
  STATE_FILE,
} from './handoff/branch.js';
import { relocate, statePaths } from './handoff/bundle.js';
import { commitOnBranch } from './handoff/commit-on-branch.js';
import { documentsIn, makeDocsDir, saveSignal } from './handoff/documents.js';
import { layoutInRepo, type RepoLayout } from './handoff/names.js';
import { planFiles, planSubject, savePlanSignal, withoutPlan } from './handoff/plan-files.js';

export interface AdoptOptions {
  /** Any folder in the clone, or in one of its worktrees. */
  cwd: string;
  docsRoot: string;
  /** Start here rather than at the handoff's base commit. */
  base?: string | undefined;
  overwriteDocuments?: boolean | undefined;
  replaceStateFile?: boolean | undefined;
}

export interface Adoption extends RepoLayout {
  /** Where the branch came from. */
  source: 'created' | 'local' | 'remote';
  /** Documents that differ from the handoff's, and were left as they are. */
  keptDocuments: string[];
  notes: string[];
}

/** The branch's tip on any remote. Asks `origin` (or the only remote) first, and makes do without it. */
async function findOnRemote(git: Git, branch: string, notes: string[]): Promise<string | undefined> {
  const remotes = (await git.run(['remote'])).split('\n').filter(Boolean);
  const main = remotes.includes('origin') ? 'origin' : remotes[0];
  if (main === undefined) return undefined;
  const listed = await git.ask(['ls-remote', '--heads', '--', main, `refs/heads/${branch}`]);
  if (listed === undefined) notes.push(`I couldn't reach ${main} to see whether it has the branch.`);
  if (listed) {
    await git
      .run([
        'fetch',
        '--quiet',
        '--no-tags',
        '--',
        main,
        `refs/heads/${branch}:refs/remotes/${main}/${branch}`,
      ])
      .catch(refuseWith(`${main} has ${branch}, but I couldn't fetch it.`));
  }
  for (const remote of new Set([main, ...remotes])) {
    const tip = await git.commitOf(`refs/remotes/${remote}/${branch}`);
    if (tip) return tip;
  }
  return undefined;
}

async function chooseBase(git: Git, handoff: Handoff, options: AdoptOptions): Promise<string | null> {
  const wanted = options.base ?? handoff.base_commit;
  // HEAD means the one where the developer stands, which may be another worktree's.
  const base = (await git.in(options.cwd).commitOf(wanted ?? 'HEAD')) ?? null;
  if (base === null && wanted !== null) {
    throw new Refusal(
      options.base === undefined
        ? `This clone doesn't have the base commit ${wanted}. Check that it is the right repository, and run \`git fetch\` (with --unshallow in a shallow clone). To start from another commit, add --base HEAD.`
        : `--base ${wanted} isn't a commit in this clone.`,
    );
  }
  // On the handoff's own base, the team has already agreed to replace the file.
  if (base !== handoff.base_commit && !options.replaceStateFile && (await hasStateFile(git, base))) {
    throw new Refusal(
      `This repository has a ${STATE_FILE} of its own. Add --replace-state-file to replace it on the new branch only.`,
    );
  }
  return base;
}

/** Changes only the paths: later phases may have added to the state. */
async function commitLocalPaths(git: Git, handoff: Handoff, layout: RepoLayout): Promise<void> {
  const parent = await git.run(['rev-parse', '--verify', `refs/heads/${layout.branch}`]);
  const state = await readBranchState(git, parent, layout);
  const local = { ...state, ...statePaths(layout, handoff.documents) };
  if (isDeepStrictEqual(state, local)) return;
  const message = `chore: use local paths for ${handoff.state.feature} workflow`;
  const commit = await commitFiles(git, {
    parent,
    files: { [STATE_FILE]: toJson(local) },
    message,
    at: new Date(),
  });
  await git
    .in(layout.worktree)
    .run(['merge', '--quiet', '--ff-only', '--no-autostash', '--no-verify-signatures', commit])
    .catch(refuseWith(`I couldn't put this machine's paths into ${join(layout.worktree, STATE_FILE)}.`));
}

/** A branch that is already past planning keeps the plan that it has. */
async function commitPlan(git: Git, { planning, state }: Handoff, layout: RepoLayout): Promise<void> {
  if (!planning) return;
  const { plan, signal } = planning;
  const usage = state.token_tracking.phases.planning?.usage;
  if ((await readBranchState(git, `refs/heads/${layout.branch}`, layout)).phase === 'planning') {
    await commitOnBranch(git, layout, {
      async files(tip) {
        const stored = await readBranchState(git, tip, layout);
        return stored.phase === 'planning' ? planFiles(stored, plan, signal.timestamp, usage) : {};
      },
      message: planSubject(state.feature),
      at: new Date(),
      push: false,
    });
  }
  await savePlanSignal(layout.docsDir, signal);
}

/** A branch that has them already, from a push or an earlier run, is left as it is. */
async function commitAmendments(git: Git, { state }: Handoff, layout: RepoLayout): Promise<void> {
  const { amendments = [], traceability, feature } = state;
  const lacks = (stored: Record<string, unknown>): boolean =>
    (Array.isArray(stored.amendments) ? stored.amendments.length : 0) < amendments.length;
  if (!lacks(await readBranchState(git, `refs/heads/${layout.branch}`, layout))) return;
  await commitOnBranch(git, layout, {
    async files(tip) {
      const stored = await readAt(git, layout, tip);
      return lacks(stored.state) ? amendedFiles(stored, amendments, traceability) : {};
    },
    message: amendSubject(feature, amendments.length),
    at: new Date(),
    push: false,
  });
}

/** Gives the documents that were left alone because they differ. */
async function placeDocuments(handoff: Handoff, docsDir: string, overwrite: boolean): Promise<string[]> {
  const kept: string[] = [];
  const superseded = handoff.state.amendments?.flatMap(({ supersedes }) => supersedes) ?? [];
  for (const { path, text } of documentsIn(docsDir, handoff.documents)) {
    const found = await lstat(path).catch(() => undefined);
    const own = found?.isFile() ? await readFile(path, 'utf8') : undefined;
    const isOutdated = own !== undefined && superseded.includes(shortHashOf(own));
    if (text === null && isOutdated) await rm(path);
    if (text === null || own === text) continue;
    if (found && !overwrite && !isOutdated) kept.push(path);
    else await writeByRename(path, text);
  }
  return kept;
}

/**
 * Sets a handoff up in a developer's clone. Only the checked session id, slug and base commit reach git or the
 * file system: the paths and the branch in the file are ignored, and worked out again here.
 */
export async function adopt(foreign: Handoff, options: AdoptOptions): Promise<Adoption> {
  const here = new Git(options.cwd);
  const commonDir = await here
    .commonDir()
    .catch(refuseWith(`Run this inside your clone of the repository, or name the clone with --repo.`));

  return withFileLock(join(commonDir, 'discover-bot-adopt'), async () => {
    const inMainCheckout = (await here.run(['rev-parse', '--absolute-git-dir'])) === commonDir;
    const top = inMainCheckout ? await here.ask(['rev-parse', '--show-toplevel']) : undefined;
    const git = new Git(await realpath(top ?? (await listWorktrees(here))[0]?.path ?? commonDir));
    const layout = layoutInRepo(options.docsRoot, git.dir, foreign.state.session_id);
    const handoff = relocate(foreign, layout);
    // An amendment can leave a criterion with no task, or a task with no criterion.
    if (handoff.planning && !handoff.state.amendments)
      checkPlan(handoff.planning.plan, handoff.state.traceability);
    const notes: string[] = [];
    await discardUnfinished(git, layout.worktree);

    const local = await git.commitOf(`refs/heads/${layout.branch}`);
    const found = local ?? (await findOnRemote(git, layout.branch, notes));
    if (found) await readBranchState(git, found, layout);
    if (found && options.base !== undefined)
      notes.push('The branch already exists, so --base had no effect.');
    const unplanned = handoff.planning ? withoutPlan(handoff.state) : handoff.state;
    const tip = found ?? (await commitState(git, await chooseBase(git, handoff, options), unplanned));

    await makeDocsDir(layout.docsDir);
    if (!local) await createBranch(git, layout.branch, tip);
    await checkOut(git, layout);
    await commitAmendments(git, handoff, layout);
    await commitPlan(git, handoff, layout);
    await commitLocalPaths(git, handoff, layout);
    const keptDocuments = await placeDocuments(handoff, layout.docsDir, options.overwriteDocuments ?? false);
    await saveSignal(handoff.signal);
    const source = local ? 'local' : found ? 'remote' : 'created';
    return { ...layout, source, keptDocuments, notes };
  });
}
