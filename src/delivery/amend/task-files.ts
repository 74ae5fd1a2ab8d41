import { isDeepStrictEqual } from 'node:util';
import { TASKS_FILE } from '../../../schemas/plan.js';
import { toJson } from '../../adapters/files/write.js';
import { DONE } from '../export/tasks.js';
import { asPlanned } from '../handoff/plan-files.js';
import type { Codebase } from '../plan/existing.js';
import { withFiles } from '../plan/files.js';
import { tasksIn, type WorkflowFiles } from './workflow-files.js';

/**
 * The tasks file with the amended design's files in each unfinished task, if that changes it. What people added to a
 * task's files, or took out, stays so.
 */
export function refreshedFiles(
  stored: WorkflowFiles,
  before: Codebase,
  after: Codebase,
): Record<string, string> {
  const found = tasksIn(stored);
  const plan = asPlanned(found);
  if (!found || !plan) return {};
  const bare = { tasks: plan.tasks.map((task) => ({ ...task, code_files: undefined })) };
  const [old, now] = [withFiles(bare, before).tasks, withFiles(bare, after).tasks];
  const tasks = found.tasks.map((task, index) => {
    if (DONE.test(task.status ?? '')) return task;
    const [has = [], had = [], wants = []] = [plan.tasks, old, now].map((each) => each[index]?.code_files);
    const isIn = (list: typeof has, { path }: { path: string }) => list.some((file) => file.path === path);
    const ours = wants.filter((file) => isIn(has, file) || !isIn(had, file));
    const theirs = has.filter(
      (file) => !isIn(had, file) && !isIn(wants, file) && (file.is_new || after.paths.has(file.path)),
    );
    const files = [...ours, ...theirs];
    return isDeepStrictEqual(files, has)
      ? task
      : { ...task, code_files: files.length > 0 ? files : undefined };
  });
  return isDeepStrictEqual(tasks, found.tasks) ? {} : { [TASKS_FILE]: toJson({ ...found, tasks }) };
}
