import { expect, it } from 'vitest';
import { taskListSchema } from '../../schemas/export.js';
import { TASKS_FILE } from '../../schemas/plan.js';
import { rewordedFiles } from '../../src/delivery/amend/task-words.js';
import { planTasks } from '../../src/delivery/plan/built-in.js';
import { unplannedTasks } from '../../src/delivery/plan/unplanned.js';
import { bodyOf, ticketLines } from '../../src/delivery/tickets/body.js';
import { draftsOf } from '../../src/delivery/tickets/drafts.js';
import { jiraCsv } from '../../src/delivery/tickets/jira.js';
import { buildersOf, tasksOf } from '../../src/flows/specify/builders/state.js';
import { upTo } from '../spec/thread.js';

const WISH =
  'export the orders of the last 10 minutes to one file for the whole finance team because the auditors ask for it';
const { data } = upTo('spec_done');
const { traceability: handed, edition } = data.handedOff ?? expect.unreachable();
const story = handed.user_stories['US-001'] ?? expect.unreachable();

function version(text: string) {
  const statements = edition.spec.statements.map((each) =>
    each.id === 'US-001' ? { ...each, text, fields: undefined } : each,
  );
  const user_stories = { ...handed.user_stories, 'US-001': { ...story, title: text } };
  return { spec: { ...edition.spec, statements }, traceability: { ...handed, user_stories } };
}
const [before, after] = [version(WISH), version(WISH.replace('10 minutes', '30 minutes'))];
const { tasks } = planTasks(before.traceability, before.spec);

function amended(edit: object) {
  const needs_review = [{ amendment: 1, changed: ['US-001'], removed: [] }];
  const own = tasks.filter(({ objective }) => objective.startsWith('Deliver US-001'));
  const json = JSON.stringify({ tasks: own.map((task) => ({ ...task, needs_review, ...edit })) });
  const state = { phase: 'implementing' };
  const plan = taskListSchema.parse(
    JSON.parse(rewordedFiles({ state, tasks: json }, before, after)[TASKS_FILE] ?? json),
  );
  return draftsOf(plan, after.spec, after.traceability, { id: 'x' })[0] ?? expect.unreachable();
}

it("gives the built-in planner's title and objective the amended words, uncut", () => {
  const draft = amended({});
  expect(draft.title).toMatch(/30 minutes.*ask for it$/);
  expect(draft.objective).toContain('30 minutes');
  expect(jiraCsv([draft])).not.toMatch(/10 minutes|has changed/);
});

it("keeps someone else's words, and says that the story has changed", () => {
  const draft = amended({ title: 'The 10 minutes export' });
  expect(draft.title).toBe('The 10 minutes export');
  for (const text of [jiraCsv([draft]), bodyOf(ticketLines(draft, () => undefined))])
    expect(text).toContain('US-001 has changed');
});

it('gives a new story work, and shows the work of a removed one as dropped', () => {
  const traceability = { ...handed, user_stories: { 'US-009': story }, acceptance_criteria: {} };
  expect(unplannedTasks(tasks, traceability).map(({ id }) => id)).toEqual(['US-009']);
  const thread = structuredClone(data);
  buildersOf(thread).tasks = tasks;
  Object.assign(thread.handedOff ?? {}, { traceability });
  expect(tasksOf(thread)?.map(({ status }) => status)).toEqual([...tasks.map(() => 'dropped'), 'pending']);
});

it('marks a changed criterion where a model or a person worded the task', () => {
  const needs_review = [{ amendment: 1, changed: ['AC-001'], removed: [] }];
  const draft = amended({ needs_review, objective: 'Test that the file has 60 rows' });
  expect(jiraCsv([draft])).toContain('AC-001 has changed since this task was worded');
  expect(amended({ needs_review }).changed).toBeUndefined();
});
