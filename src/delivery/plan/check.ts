import { planSchema, TASKS_FILE, type Plan, type Task } from '../../../schemas/plan.js';
import type { Traceability } from '../../../schemas/spec-documents.js';
import { parseWith } from '../../adapters/files/read.js';
import { Refusal } from '../../refusal.js';
import { capped, excerpt } from '../../text/phrases.js';
import { criterionIdsOf } from './unplanned.js';

const MAX_PROBLEMS_SHOWN = 8;

/** Dependencies point only to lower ids, which also rules out a cycle. */
function graphProblems(tasks: Task[]): string[] {
  const ids = tasks.map(({ id }) => id);
  return [
    ...ids.filter((id, index) => ids.indexOf(id) !== index).map((id) => `the id ${id} is used twice`),
    ...tasks.flatMap(({ id, depends_on }) =>
      depends_on.flatMap((other) => {
        if (!ids.includes(other)) return [`task ${id} depends on ${other}, which doesn't exist`];
        // Ids have three digits, so text order is their order.
        return other < id ? [] : [`task ${id} depends on ${other}, which isn't a lower id`];
      }),
    ),
  ];
}

function traceProblems(tasks: Task[], spec: Traceability): string[] {
  const covered = new Set(tasks.flatMap(criterionIdsOf));
  return [
    ...tasks.flatMap((task) => {
      const { user_stories, acceptance_criteria, adr_decisions } = task.traces_to;
      const unknown = new Set([
        ...[...criterionIdsOf(task), ...acceptance_criteria].filter(
          (id) => !Object.hasOwn(spec.acceptance_criteria, id),
        ),
        ...user_stories.filter((id) => !Object.hasOwn(spec.user_stories, id)),
        ...adr_decisions.filter((id) => !Object.hasOwn(spec.adr_decisions, id)),
      ]);
      return [...unknown].map((id) => `task ${task.id} names ${excerpt(id, 40)}, which isn't in the spec`);
    }),
    ...Object.keys(spec.acceptance_criteria)
      .filter((id) => !covered.has(id))
      .map((id) => `${id} has no task`),
  ];
}

/** Criteria keep the team's wording, and a task traces to each of its criteria and to their stories. */
function inTeamsWords(task: Task, { acceptance_criteria: known }: Traceability): Task {
  const criteria = [...new Set([...criterionIdsOf(task), ...task.traces_to.acceptance_criteria])];
  const stories = criteria.flatMap((id) => known[id]?.story || []);
  return {
    ...task,
    acceptance_criteria: task.acceptance_criteria.map((each) => ({
      ...each,
      criterion: known[each.id]?.description ?? each.criterion,
    })),
    traces_to: {
      ...task.traces_to,
      user_stories: [...new Set([...task.traces_to.user_stories, ...stories])],
      acceptance_criteria: criteria,
    },
  };
}

/** Any planner's result as a plan in id order, or a refusal that says what is wrong with it. */
export function checkPlan(value: unknown, spec: Traceability): Plan {
  const { tasks } = parseWith(planSchema, value, TASKS_FILE);
  const problems = [...graphProblems(tasks), ...traceProblems(tasks, spec)];
  if (problems.length > 0)
    throw new Refusal(`${TASKS_FILE}: ${capped(problems, MAX_PROBLEMS_SHOWN).join('; ')}.`);
  return { tasks: tasks.toSorted((a, b) => (a.id < b.id ? -1 : 1)).map((task) => inTeamsWords(task, spec)) };
}
