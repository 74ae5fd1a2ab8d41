import type { Edition } from '../../../schemas/edition.js';
import type { ModelResult } from '../../../schemas/model.js';
import { MAX_TASK_CRITERIA, splitSchema, type Plan, type Split } from '../../../schemas/plan.js';
import type { Documents, Traceability } from '../../../schemas/spec-documents.js';
import { inventedFigures } from '../../text/quotation.js';
import type { Model } from '../../adapters/model/model.js';
import { Refusal } from '../../refusal.js';
import { excerpt, listed, threeDigits } from '../../text/phrases.js';
import { inline } from '../../text/markdown.js';
import { escapeRegExp } from '../../text/words.js';
import { checkPlan } from './check.js';
import { byName, firstNamed, NO_CODEBASE, type Codebase } from './existing.js';
import { falsePaths, filesNamedIn, withNamedFiles, withoutPaths } from './files.js';
import type { Assignment } from './plan-session.js';

const MAX_TITLE_CHARS = 90;
const BASE_OUTPUT_TOKENS = 400;
const TOKENS_PER_FACT = 80;
const MAX_OUTPUT_TOKENS = 8000;
/** The digits of an id, a footnote or a date are no figure, and must not vouch for one. */
const ID = /\b(?:US|AC|ADR|NG|OQ|ST)-\d+|\[\^[a-z]*\d+\]|\b\d{4}-\d\d-\d\d\b/g;
const LINK_TARGET = /(?<=\])\(<?https?:[^)\s]*\)/g;

const INSTRUCTIONS = `Split the spec in the data into small tasks for developers, in the order in which to build them.
- "criteria": the ids of the acceptance criteria that the task meets, ${MAX_TASK_CRITERIA} at most. Every id in the spec needs a task.
- "after": the earlier tasks that it needs, by their place in your list, counting from 1.
- Give the data models, contracts, security rules, error cases and constraints a task too.
- If "files" lists any, end each objective with the full paths of those that the task changes: it gets those and no others. Each that isn't a guess needs a task. A task that only tests names the test file, if one is listed. Name no other path.
- What "existing" lists is already in the code. A task may change it, and never creates it.
Use only what the spec says. Write no figure that it lacks.`;

/** The spec, with as much of its edition as is known. */
export type Known = Pick<Edition, 'spec'> & Partial<Edition>;

/** A vendor gets nobody's name, and no link into Slack. */
function anonymous(text: string, { spec, confirmedBy, approvals = [], amendments = [] }: Known): string {
  const people = [...spec.sources, ...approvals].map(({ by }) => by.name);
  const names = [...new Set([...people, confirmedBy ?? '', ...amendments.flatMap(({ by }) => by)])];
  const forms = names.flatMap((name, index) => [name, inline(name)].map((form) => ({ form, index })));
  return forms
    .filter(({ form }) => form !== '')
    .toSorted((a, b) => b.form.length - a.form.length)
    .reduce(
      (rest, { form, index }) =>
        rest.replace(
          new RegExp(`(?<![A-Za-z])${escapeRegExp(form)}(?![A-Za-z])`, 'g'),
          `Person ${String.fromCodePoint(65 + (index % 26))}`,
        ),
      text.replace(LINK_TARGET, ''),
    );
}

/** What the model sees. Without the spec, the names in the documents aren't known, so they aren't sent. */
function factsOf(
  spec: Traceability,
  documents: Documents,
  known: Known | undefined,
  { files, existing }: Codebase,
): Record<string, string[]> {
  return {
    stories: Object.entries(spec.user_stories).map(([id, { title }]) => `${id}: ${title}`),
    criteria: Object.entries(spec.acceptance_criteria).map(
      ([id, { story, description }]) => `${id} (${story}): ${description}`,
    ),
    decisions: Object.values(spec.adr_decisions).map(({ title }) => title),
    files: files.map(
      ({ path, isNew, basis, stories, tests }) =>
        `${path} (${[isNew ? 'new' : 'exists', ...(basis === 'likely' ? ['a guess'] : []), ...stories, ...tests.map((test) => `test: ${test}`)].join(', ')})`,
    ),
    existing: [...existing.values()].map(({ name }) => name),
    documents: Object.values(documents).flatMap((text) => (known && text ? [anonymous(text, known)] : [])),
  };
}

/** A task with too many criteria becomes several in a row, and what needed it waits for the last of them. */
function inParts(tasks: Split['tasks']): Split['tasks'] {
  const sizes = tasks.map(({ criteria }) => Math.ceil(new Set(criteria).size / MAX_TASK_CRITERIA) || 1);
  const placeOf = (place: number): number =>
    sizes.slice(0, Math.max(place, 0)).reduce((sum, size) => sum + size - 1, place);
  return tasks.flatMap((task, index) =>
    Array.from({ length: sizes[index] ?? 1 }, (_, part) => ({
      ...task,
      title: excerpt(task.title, MAX_TITLE_CHARS) + (part > 0 ? ` (part ${part + 1})` : ''),
      criteria: [...new Set(task.criteria)].slice(part * MAX_TASK_CRITERIA, (part + 1) * MAX_TASK_CRITERIA),
      after: part > 0 ? [placeOf(index) + part] : task.after.map(placeOf),
    })),
  );
}

function checkAgainstCode({ tasks }: Split, codebase: Codebase, sources: string[]): void {
  const things = byName([...codebase.existing.values()]);
  for (const { title, objective, task_type } of tasks) {
    const text = `${title} ${objective}`;
    const unknown = falsePaths(text, codebase, sources);
    if (unknown.length > 0)
      throw new Refusal(`The repository doesn't have ${listed(unknown)}. Name only the paths under "files".`);
    const there = task_type === 'create_model' && firstNamed(title, things);
    if (there && !filesNamedIn(text, codebase).some(({ isNew }) => isNew))
      throw new Refusal(`${there.name} is already in the code. Have the task change it, as add_field.`);
  }
}

/** Ids, the criteria's text and the traces are ours. Throws a `Refusal` that says what the model should mend. */
function planOf({ tasks }: Split, spec: Traceability, sources: string[], codebase: Codebase): Plan {
  checkAgainstCode({ tasks }, codebase, sources);
  const written = tasks.flatMap(({ title, objective }) => [excerpt(title, MAX_TITLE_CHARS), objective]);
  const invented = new Set(
    written.flatMap((text) => inventedFigures(withoutPaths(text).replace(ID, ' '), sources)),
  );
  if (invented.size > 0)
    throw new Refusal(`The spec doesn't have ${listed([...invented])}. Write no figure that it lacks.`);
  const drafts = inParts(tasks).map(({ title, objective, task_type, criteria, after }, index) => ({
    id: threeDigits(index + 1),
    title,
    objective,
    task_type,
    acceptance_criteria: criteria.map((id) => ({ id, criterion: id })),
    status: 'pending',
    depends_on: [...new Set(after)].map(threeDigits).toSorted(),
    traces_to: {
      // Work that meets no criterion, such as a data model, serves every story.
      user_stories: criteria.length === 0 ? Object.keys(spec.user_stories) : [],
      adr_decisions: Object.keys(spec.adr_decisions),
    },
  }));
  return withNamedFiles(checkPlan({ tasks: drafts }, spec), codebase);
}

/** The model's plan, if it passes the checks that any planner's must, and has no figure of its own. */
export async function splitWithModel(
  model: Model,
  { state, documents }: Pick<Assignment, 'state' | 'documents'>,
  known: Known | undefined,
  conversation: string,
  codebase = NO_CODEBASE,
): Promise<ModelResult<Plan>> {
  const spec = state.traceability;
  const facts = factsOf(spec, documents, known, codebase);
  const sources = Object.values(facts).flatMap((lines) => lines.map((line) => line.replace(ID, ' ')));
  const size = known?.spec.statements.length ?? Object.values(facts).flat().length;
  const read = (split: Split): { plan?: Plan; problem?: string } => {
    try {
      return { plan: planOf(split, spec, sources, codebase) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { problem: error.message };
    }
  };
  const result = await model.ask(
    {
      name: 'split_plan',
      instructions: INSTRUCTIONS,
      data: facts,
      schema: splitSchema,
      maxOutputTokens: Math.min(MAX_OUTPUT_TOKENS, BASE_OUTPUT_TOKENS + TOKENS_PER_FACT * size),
      check: (split) => read(split).problem,
    },
    { conversation, retries: state.config.retries },
  );
  if (!result.ok) return result;
  const { plan } = read(result.value);
  if (plan) return { ...result, value: plan };
  return { ok: false, reason: "the model's tasks didn't hold up against the spec", usage: result.usage };
}
