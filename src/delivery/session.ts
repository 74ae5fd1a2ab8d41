import { dirname, join } from 'node:path';
import { branchStateSchema } from '../../schemas/handoff.js';
import type { Reopening } from '../../schemas/handoff-input.js';
import { TASKS_FILE } from '../../schemas/plan.js';
import type { BranchResult } from '../../schemas/spec-branch.js';
import { readJsonFile, readTextFile } from '../adapters/files/read.js';
import { makeFolder, writeByRename } from '../adapters/files/write.js';
import type { Git } from '../adapters/git/git.js';
import type { OpenRepo, Place, Repositories } from '../adapters/git/repositories.js';
import { baseOfBranch, readBranchState, STATE_FILE } from './handoff/branch.js';
import { commitOnBranch, freeWorktree, newestOfBranch } from './handoff/commit-on-branch.js';
import { layoutInRepo, layoutWithoutRepo, type Layout, type RepoLayout } from './handoff/names.js';
import { reopenBranch } from './handoff/reopen.js';
import { commitSpec, specBase, type SpecChange } from './handoff/spec-branch.js';

/** A session's state and tasks as they are stored. */
export interface Stored {
  state: Record<string, unknown>;
  /** The text of the tasks file, if there is one. */
  tasks: string | undefined;
  /** Null with no repository. */
  source: { root: string; tip: string } | null;
}

/** A handed-off spec's state and tasks: on its branch, or with no repository beside its documents. */
export interface Session {
  layout: Layout;
  /** `at` dates the merge, if the branch has moved both here and on origin. */
  read(at: Date): Promise<Stored>;
  /** Refuses if someone's uncommitted changes would be in the way of `write`. */
  checkWritable(): Promise<unknown>;
  /** `files` sees what is stored by then, and gives the text of each file that changes. */
  write(
    files: (stored: Stored) => Record<string, string>,
    change: Omit<SpecChange, 'tasks'> & { staysHere?: boolean },
  ): Promise<Stored & { baseCommit: string | null; git: BranchResult | null }>;
}

/** Runs `work` under the repository's lock, if there is a repository. */
export type UseSession = <Result>(work: (session: Session) => Promise<Result>) => Promise<Result>;

export const isPlanned = ({ state }: Pick<Stored, 'state'>): boolean =>
  state.phase !== 'planning' && state.phase !== 'discovery';

export async function readAt(git: Git, layout: RepoLayout, tip: string): Promise<Stored> {
  return {
    state: await readBranchState(git, tip, layout),
    tasks: await git.ask(['cat-file', 'blob', `${tip}:${TASKS_FILE}`]),
    source: { root: git.dir, tip },
  };
}

function branchSession(layout: RepoLayout, repo: OpenRepo, git: Git): Session {
  return {
    layout,
    read: async (at) => readAt(git, layout, await newestOfBranch(git, layout, at)),
    checkWritable: () => freeWorktree(git, layout, [STATE_FILE, TASKS_FILE]),
    async write(files, change) {
      const { tip, ...push } = await commitOnBranch(git, layout, {
        files: async (newest) => files(await readAt(git, layout, newest)),
        message: change.message,
        at: change.at,
        push: repo.config.push && !change.staysHere,
      });
      const saved = await readAt(git, layout, tip);
      const tasks = isPlanned(saved) ? saved.tasks : undefined;
      return {
        ...saved,
        baseCommit: await baseOfBranch(git, tip, layout.sessionId),
        git: {
          branch: layout.branch,
          ...push,
          ...(await commitSpec(
            git,
            { ...repo, baseCommit: await specBase(git, repo, layout.sessionId) },
            layout,
            { ...change, tasks },
          )),
        },
      };
    },
  };
}

export function folderSession(docsRoot: string, sessionId: string): Session {
  const layout = layoutWithoutRepo(docsRoot, sessionId);
  const [statePath, tasksPath] = [join(layout.docsDir, STATE_FILE), join(layout.docsDir, TASKS_FILE)];
  const read = async (): Promise<Stored> => ({
    state: await readJsonFile(branchStateSchema, statePath),
    tasks: await readTextFile(tasksPath).catch(() => undefined),
    source: null,
  });
  return {
    layout,
    read,
    checkWritable: () => Promise.resolve(),
    async write(files) {
      const { [TASKS_FILE]: tasks, [STATE_FILE]: state } = files(await read());
      if (tasks) {
        await makeFolder(dirname(tasksPath));
        await writeByRename(tasksPath, tasks);
      }
      // Last, because the state says that the plan or the amendment is in.
      if (state) await writeByRename(statePath, state);
      return { ...(await read()), baseCommit: null, git: null };
    },
  };
}

export function sessionOf(
  repositories: Repositories,
  docsRoot: string,
  {
    repo,
    sessionId,
    reopening,
  }: { repo: string | null; sessionId: string; reopening?: Reopening | undefined },
  place: Place,
): UseSession {
  return (work) =>
    repo === null
      ? work(folderSession(docsRoot, sessionId))
      : repositories.use(repo, place, async (open, git) => {
          const layout = layoutInRepo(docsRoot, open.root, sessionId);
          await reopenBranch(git, open, layout, reopening);
          return work(branchSession(layout, open, git));
        });
}
