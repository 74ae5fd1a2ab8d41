import { isDeepStrictEqual } from 'node:util';
import { TASKS_FILE, type Task } from '../../../schemas/plan.js';
import type { Traceability } from '../../../schemas/spec-documents.js';
import type { Spec } from '../../../schemas/spec.js';
import { toJson } from '../../adapters/files/write.js';
import { statementById } from '../../specification/statements.js';
import { planTasks } from '../plan/built-in.js';
import type { Codebase } from '../plan/existing.js';
import { tasksIn, type WorkflowFiles } from './workflow-files.js';

interface Version {
  traceability: Traceability;
  spec: Spec;
  codebase?: Codebase;
}

const leadOf = ({ objective }: Task): string => objective.split(':')[0] ?? '';

/** The built-in plan, by how each objective opens ("Deliver US-001") and its place among those that open so. */
function plannedFor({ traceability, spec, codebase }: Version): Map<string, Task> {
  const { tasks } = planTasks(traceability, spec, codebase);
  return new Map(
    tasks.map((task) => [
      `${leadOf(task)} ${tasks.filter((other) => leadOf(other) === leadOf(task)).indexOf(task)}`,
      task,
    ]),
  );
}

/** The earlier statements in their new words. With none added or removed, no task takes another's place. */
function reworded({ traceability: old, spec }: Version, after: Version): Version {
  const follow = <Entry>(own: Record<string, Entry>, now: Record<string, Entry>) =>
    Object.fromEntries(Object.entries(own).map(([id, entry]) => [id, now[id] ?? entry]));
  const now = after.traceability;
  return {
    ...after,
    traceability: {
      ...old,
      user_stories: follow(old.user_stories, now.user_stories),
      acceptance_criteria: follow(old.acceptance_criteria, now.acceptance_criteria),
      adr_decisions: follow(old.adr_decisions, now.adr_decisions),
    },
    spec: { ...spec, statements: spec.statements.map((each) => statementById(after.spec, each.id) ?? each) },
  };
}

/** The tasks file in the amended words, if that changes it. Only what is still as the built-in planner put it follows. */
export function rewordedFiles(
  stored: WorkflowFiles,
  before: Version,
  after: Version,
): Record<string, string> {
  const found = tasksIn(stored);
  if (!found) return {};
  const old = [...plannedFor(before)];
  const now = new Map([
    ...plannedFor(reworded(before, after)),
    ...[...plannedFor(after)].filter(([key]) => key.startsWith('Deliver ')),
  ]);
  const tasks = found.tasks.map((task) => {
    const follow = (field: 'title' | 'objective') => {
      const alike = old.filter(([, planned]) => planned[field] === task[field]);
      const [key = ''] = alike.find(([, { objective }]) => objective === task.objective) ?? alike[0] ?? [];
      const words = now.get(key)?.[field];
      return words !== undefined && { [field]: words };
    };
    return { ...task, ...follow('title'), ...follow('objective') };
  });
  return isDeepStrictEqual(tasks, found.tasks) ? {} : { [TASKS_FILE]: toJson({ ...found, tasks }) };
}
