import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { type Amendment, amendmentSchema } from '../../../schemas/amendment.js';
import { TASKS_FILE } from '../../../schemas/plan.js';
import type { Traceability } from '../../../schemas/spec-documents.js';
import { parseJson, parseWith } from '../../adapters/files/read.js';
import { toJson } from '../../adapters/files/write.js';
import { withMarksFilled } from '../../text/marks.js';
import { STATE_FILE } from '../handoff/branch.js';
import { isPlanned, type Stored } from '../session.js';

/** Developers' tools change both files as they work, so only what an amendment touches is checked. */
const entries = z.record(z.string(), z.record(z.string(), z.unknown())).default({});
const stateSchema = z.looseObject({
  traceability: z.looseObject({
    user_stories: entries,
    acceptance_criteria: entries,
    adr_decisions: entries,
    non_goals: z.array(z.string()).default([]),
  }),
  amendments: z.array(amendmentSchema).default([]),
});
const flagSchema = z.object({
  amendment: z.int(),
  changed: z.array(z.string()),
  removed: z.array(z.string()),
});
const taskSchema = z.looseObject({
  id: z.coerce.string(),
  status: z.string().optional(),
  acceptance_criteria: z.array(z.looseObject({ id: z.string() })).optional(),
  traces_to: z.record(z.string(), z.unknown()).optional(),
  needs_review: z.array(flagSchema).optional(),
});
const tasksSchema = z.looseObject({ tasks: z.array(taskSchema) });
type Task = z.infer<typeof taskSchema>;
type Entries = Record<string, Record<string, unknown>>;

/** The field that holds the team's words, in each kind of entry. */
const WORDS = {
  user_stories: 'title',
  acceptance_criteria: 'description',
  adr_decisions: 'rationale',
} as const;
const KINDS = ['user_stories', 'acceptance_criteria', 'adr_decisions'] as const;

export type WorkflowFiles = Pick<Stored, 'state' | 'tasks'>;

const idOfNonGoal = (line: string): string => line.split(':')[0] ?? line;
const idsIn = (value: unknown): string[] => [value].flat().filter((id) => typeof id === 'string');
const namedBy = ({ added, changed, removed }: Amendment): string[] => [...added, ...changed, ...removed];
const tracedBy = (task: Task): string[] => [
  ...(task.acceptance_criteria ?? []).map(({ id }) => id),
  ...Object.values(task.traces_to ?? {}).flatMap(idsIn),
];

function wordsById(
  traceability: Pick<z.infer<typeof stateSchema>['traceability'], keyof Traceability>,
): Map<string, unknown> {
  return new Map([
    ...KINDS.flatMap((kind) =>
      Object.entries(traceability[kind]).map(([id, entry]) => [id, entry[WORDS[kind]]] as const),
    ),
    ...traceability.non_goals.map((line) => [idOfNonGoal(line), line] as const),
  ]);
}

/** The ids that the amendment names, and whose words someone's hand has changed too. */
export function clashingIds(
  { state }: WorkflowFiles,
  amendments: Amendment[],
  before: Traceability,
  after: Traceability,
): string[] {
  const stored = wordsById(parseWith(stateSchema, state, STATE_FILE).traceability);
  const ours = [wordsById(before), wordsById(after)];
  const isSame = (words: unknown, found: unknown): boolean =>
    (typeof words === 'string' && typeof found === 'string' ? withMarksFilled(words, found) : words) ===
    found;
  return amendments
    .slice(-1)
    .flatMap(namedBy)
    .filter((id) => stored.has(id) && !ours.some((words) => isSame(words.get(id), stored.get(id))));
}

/** A `docs/tasks.json` on a branch that isn't planned yet is the repository's own. */
export function tasksIn({ state, tasks }: WorkflowFiles): z.infer<typeof tasksSchema> | undefined {
  if (tasks === undefined || !isPlanned({ state })) return undefined;
  const json = parseJson(tasks, TASKS_FILE);
  parseWith(tasksSchema, json, TASKS_FILE);
  // Parsing would put the keys in another order, and so change every line of the file.
  return z.custom<z.infer<typeof tasksSchema>>().parse(json);
}

function flagged(task: Task, amendments: Amendment[], target: Traceability, spared: string[]): Task {
  const traced = (ids: string[]): string[] =>
    ids.filter((id) => tracedBy(task).includes(id) && !spared.includes(id));
  const flags = amendments
    .map(({ number, changed, removed }) => ({
      amendment: number,
      changed: traced(changed),
      removed: traced(removed),
    }))
    .filter(({ changed, removed }) => changed.length + removed.length > 0);
  if (flags.length === 0) return task;
  const criteria = task.acceptance_criteria?.map((each) => {
    const criterion = target.acceptance_criteria[each.id]?.description;
    return criterion && flags.some(({ changed }) => changed.includes(each.id))
      ? { ...each, criterion }
      : each;
  });
  const earlier = (task.needs_review ?? []).filter(
    (flag) => !flags.some(({ amendment }) => amendment === flag.amendment),
  );
  return { ...task, acceptance_criteria: criteria, needs_review: [...earlier, ...flags] };
}

/**
 * The files that change when a session takes in the amendments that it lacks. Only the ids that those name are
 * changed, less the `spared` ones, so progress and people's own entries stay. An entry that is still worded as in
 * `before` follows the target too, which flags no task: otherwise a later amendment would take it for a hand edit.
 */
export function amendedFiles(
  stored: WorkflowFiles,
  amendments: Amendment[],
  target: Traceability,
  { spared = [], before }: { spared?: string[]; before?: Traceability } = {},
): Record<string, string> {
  const { traceability, amendments: known } = parseWith(stateSchema, stored.state, STATE_FILE);
  const due = amendments.filter((amendment) => !known.some((each) => isDeepStrictEqual(each, amendment)));
  if (due.length === 0) return {};
  const named = new Set(due.flatMap(namedBy));
  const [found, now] = [wordsById(traceability), wordsById(target)];
  for (const [id, words] of before ? wordsById(before) : [])
    if (found.get(id) === words && (now.get(id) ?? words) !== words) named.add(id);
  for (const id of spared) named.delete(id);

  const amended = (own: Entries, wanted: Entries): Entries =>
    Object.fromEntries(
      Object.entries({ ...own, ...wanted }).flatMap(([id, entry]) => {
        const { tasks, tasks_affected } = own[id] ?? entry;
        if (!named.has(id)) return own[id] ? [[id, own[id]]] : [];
        return wanted[id] ? [[id, { ...own[id], ...entry, tasks, tasks_affected }]] : [];
      }),
    );
  const criteria = amended(traceability.acceptance_criteria, target.acceptance_criteria);
  const stories = amended(traceability.user_stories, target.user_stories);
  for (const [id, story] of Object.entries(stories)) {
    const listed = [
      ...idsIn(story.acceptance_criteria),
      ...(target.user_stories[id]?.acceptance_criteria ?? []),
    ];
    story.acceptance_criteria = [...new Set(listed)].filter((each) => each in criteria);
  }
  const nonGoals = [
    ...traceability.non_goals.filter((line) => !named.has(idOfNonGoal(line))),
    ...target.non_goals.filter((line) => named.has(idOfNonGoal(line))),
  ];
  const state = {
    ...stored.state,
    traceability: {
      ...traceability,
      user_stories: stories,
      acceptance_criteria: criteria,
      adr_decisions: amended(traceability.adr_decisions, target.adr_decisions),
      non_goals: nonGoals.toSorted(),
    },
    amendments,
  };
  const plan = tasksIn(stored);
  const tasks = plan?.tasks.map((task) => flagged(task, due, target, spared));
  const isFlagged = plan && !isDeepStrictEqual(tasks, plan.tasks);
  return { [STATE_FILE]: toJson(state), ...(isFlagged && { [TASKS_FILE]: toJson({ ...plan, tasks }) }) };
}

export const amendSubject = (feature: string, number: number): string =>
  `docs: amend the spec of ${feature} (amendment ${number})`;
