import { taskListSchema, type ExportFiles } from '../schemas/export.js';
import type { JobInput, JobOutput } from '../schemas/job.js';
import type { Settings } from '../schemas/settings.js';
import { parseJson, parseWith } from '../src/adapters/files/read.js';
import { commitOnBranch, newestOfBranch } from '../src/delivery/handoff/commit-on-branch.js';
import { layoutInRepo } from '../src/delivery/handoff/names.js';
import { reopenBranch } from '../src/delivery/handoff/reopen.js';
import { planTasks } from '../src/delivery/plan/built-in.js';
import { codebaseOf } from '../src/delivery/plan/existing.js';
import { folderSession, isPlanned, readAt, type Stored } from '../src/delivery/session.js';
import { Refusal } from '../src/refusal.js';
import { Code } from '../src/adapters/git/code.js';
import type { Repositories } from '../src/adapters/git/repositories.js';
import { changesAt, exportFolderOf } from '../src/delivery/export/commit.js';
import { pointSpecKitAt } from '../src/delivery/export/current-feature.js';
import { renderTasks } from '../src/delivery/export/tasks.js';
import type { Processor } from './processor.js';

type Rendered = Pick<Extract<JobOutput<'export'>, { status: 'done' }>, 'files' | 'tasks'>;

async function withTasks(
  input: JobInput<'export'>,
  read: () => Promise<Stored>,
  code?: Code,
): Promise<Rendered> {
  if (!input.tasksFrom) return { files: input.files };
  const { traceability, spec } = input.tasksFrom;
  const filesWith = (plan: Parameters<typeof renderTasks>[0]): ExportFiles => ({
    ...input.files,
    'tasks.md': renderTasks(plan, traceability),
  });
  const split = async (): Promise<ExportFiles> =>
    filesWith(planTasks(traceability, spec, await codebaseOf(code, spec, input.code)));
  try {
    const stored = await read();
    const { tasks } = stored;
    // Until the session is planned, a tasks file on the branch belongs to some other work.
    if (!isPlanned(stored) || tasks === undefined) return { files: await split(), tasks: 'no_plan' };
    return { files: filesWith(parseWith(taskListSchema, parseJson(tasks, 'plan'), 'plan')), tasks: 'plan' };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { files: await split(), tasks: 'unreadable_plan' };
  }
}

export function exportProcessor(
  repositories: Repositories,
  { docsDir }: Pick<Settings, 'docsDir'>,
  now: () => number,
): Processor<'export'> {
  return async (input, place) => {
    const { repo, sessionId, slug, format } = input;
    const at = new Date(now());
    if (repo === null) {
      const rendered = await withTasks(input, () => folderSession(docsDir, sessionId).read(at));
      return {
        status: 'done',
        ...rendered,
        folder: exportFolderOf(format, slug),
        written: {},
        kept: [],
        git: null,
      };
    }
    const layout = layoutInRepo(docsDir, await repositories.rootOf(repo, place), sessionId);
    return repositories.use(repo, place, async (open, git) => {
      await reopenBranch(git, open, layout, input.reopening);
      const parent = await newestOfBranch(git, layout, at);
      const rendered = await withTasks(input, () => readAt(git, layout, parent), new Code(git, parent));
      const { files, theirs, ...outcome } = await changesAt(git, parent, input, rendered.files);
      if (Object.keys(theirs).length > 0) return { status: 'in_the_way', theirs };
      if (format === 'speckit')
        Object.assign(files, await pointSpecKitAt(git, layout, parent, outcome.folder));
      const { pushed, pushError } = await commitOnBranch(git, layout, {
        async files(tip) {
          // It fetches again, and what was compared must be what is built on.
          if (await git.run(['diff-tree', '-r', '--name-only', parent, tip, '--', outcome.folder]))
            throw new Error(`${outcome.folder} changed during the export.`);
          return files;
        },
        message: `docs: export ${slug} (${format})`,
        at,
        push: open.config.push,
      });
      const changed = Object.keys(files).length > 0;
      return {
        status: 'done',
        ...rendered,
        ...outcome,
        git: { branch: layout.branch, changed, pushed, pushError },
      };
    });
  };
}
