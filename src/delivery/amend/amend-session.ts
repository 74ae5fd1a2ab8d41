import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { CodeMap } from '../../../schemas/code.js';
import { type Handoff, stateSchema } from '../../../schemas/handoff.js';
import type { JobInput, JobOutput } from '../../../schemas/job.js';
import { TASKS_FILE } from '../../../schemas/plan.js';
import { DOCUMENT_FILES, type Documents } from '../../../schemas/spec-documents.js';
import { toJson } from '../../adapters/files/write.js';
import { Code } from '../../adapters/git/code.js';
import { Git } from '../../adapters/git/git.js';
import { STATE_FILE } from '../handoff/branch.js';
import { buildHandoff } from '../handoff/bundle.js';
import { makeDocsDir, saveSignal } from '../handoff/documents.js';
import { asPlanned, PLANNING_SKILL, planSignalOf, withPlan } from '../handoff/plan-files.js';
import { codebaseOf } from '../plan/existing.js';
import { unplannedTasks } from '../plan/unplanned.js';
import { isPlanned, type Session } from '../session.js';
import { gistOf } from '../../specification/amendments.js';
import { copyPath, keepCopy, mergeDocuments, writeDocuments } from './documents.js';
import { refreshedFiles } from './task-files.js';
import { rewordedFiles } from './task-words.js';
import { amendedFiles, amendSubject, clashingIds, tasksIn, type WorkflowFiles } from './workflow-files.js';
import { fileWithout } from './history.js';

type Input = JobInput<'amend'>;
type Output = JobOutput<'amend'>;
type Done = Extract<Output, { status: 'done' }>;

/** The paths are those of whichever machine last adopted the branch. */
function withWireframes(stored: WorkflowFiles, { wireframes }: Documents): WorkflowFiles {
  const paths = z.looseObject({ prd: z.string() }).safeParse(stored.state.spec_paths).data;
  if (!paths) return stored;
  const path = wireframes === null ? null : join(dirname(paths.prd), DOCUMENT_FILES.wireframes);
  return { ...stored, state: { ...stored.state, spec_paths: { ...paths, wireframes: path } } };
}

/** `handoff.json` carries the plan with its flags. Progress stays on the branch. */
function withPlanning(handoff: Handoff, stored: WorkflowFiles): Handoff {
  const plan = asPlanned(tasksIn(stored));
  if (!plan) return handoff;
  const log = stateSchema.shape.skill_log.safeParse(stored.state.skill_log).data;
  const at = log?.findLast(({ skill }) => skill === PLANNING_SKILL)?.timestamp ?? handoff.state.created_at;
  const state = stateSchema.parse(withPlan(handoff.state, plan, at));
  return { ...handoff, state, planning: { plan, signal: planSignalOf(state, plan) } };
}

function taskReport(stored: WorkflowFiles, { traceability, amendments }: Input): Done['tasks'] {
  const plan = tasksIn(stored);
  if (!plan) return null;
  const flagged = plan.tasks.flatMap(({ id, status = 'pending', needs_review }) => {
    const flag = needs_review?.find(({ amendment }) => amendment === amendments.length);
    if (!flag) return [];
    const ids = [
      ...flag.changed.map((each) => `${each} changed`),
      ...flag.removed.map((each) => `${each} removed`),
    ];
    return [{ id, status, ids }];
  });
  return {
    json: toJson(plan),
    flagged,
    uncovered: unplannedTasks(plan.tasks, traceability).map(({ id }) => id),
  };
}

/**
 * Finds every clash before it writes anything. Each step looks at what is there, so it is safe to run twice.
 * `designed` is the design's files before the amendment.
 */
export async function amendSession(input: Input, session: Session, designed?: CodeMap): Promise<Output> {
  const { layout } = session;
  const { docsDir } = layout;
  const { amendments, traceability, prefer } = input;
  const takenBack = input.takenBack && new Set(input.takenBack);
  const number = amendments.length;
  const at = new Date(input.atMs);
  const found = await session.read(at);
  const merge = await mergeDocuments(docsDir, input);
  const clashing = clashingIds(found, amendments, input.before.traceability, traceability);
  const clashes = [...merge.clashes, ...(clashing.length > 0 ? [STATE_FILE] : [])];
  if (clashes.length > 0 && !prefer) return { status: 'clash', files: clashes };

  await makeDocsDir(docsDir);
  if (clashing.length > 0) await keepCopy(copyPath(docsDir, STATE_FILE, number), toJson(found.state));
  const { documents, merged } = merge;
  const gist = amendments.slice(-1).map(gistOf).join();
  const message = `${amendSubject(input.slug, number)}\n\nIt ${gist}.`;
  const { spec, code: design } = input.edition ?? {};
  const code = found.source && design ? new Code(new Git(found.source.root), found.source.tip) : undefined;
  const [oldCodebase, codebase] = [
    await codebaseOf(code, spec, designed),
    await codebaseOf(code, spec, design),
  ];
  const codebaseBefore = await codebaseOf(code, input.specBefore, designed);
  const saved = await session.write(
    (stored) => {
      const files = amendedFiles(withWireframes(stored, documents), amendments, traceability, {
        spared: prefer === 'hand' ? clashing : [],
        before: input.before.traceability,
      });
      if (!files[STATE_FILE]) return files;
      const sofar = () => ({ ...stored, tasks: files[TASKS_FILE] ?? stored.tasks });
      if (spec && input.specBefore) {
        const old = { traceability: input.before.traceability, spec: input.specBefore };
        const before = { ...old, codebase: codebaseBefore };
        Object.assign(files, rewordedFiles(sofar(), before, { traceability, spec, codebase }));
      }
      if (code) Object.assign(files, refreshedFiles(sofar(), oldCodebase, codebase));
      if (!takenBack) return files;
      // A task that is only flagged keeps its old words.
      const { tasks } = sofar();
      const all = Object.entries({ ...files, ...(tasks && isPlanned(stored) && { [TASKS_FILE]: tasks }) });
      return Object.fromEntries(all.map(([path, text]) => [path, fileWithout(path, text, takenBack)]));
    },
    {
      documents,
      before: input.before.documents,
      edition: input.edition,
      message,
      at,
      staysHere: Boolean(takenBack),
    },
  );
  await writeDocuments(docsDir, merge, number);
  const handoff = buildHandoff({ ...input, documents }, layout, saved.baseCommit);
  await saveSignal(handoff.signal);
  return {
    status: 'done',
    documents,
    handoffJson: toJson(withPlanning({ ...handoff, state: { ...handoff.state, amendments } }, saved)),
    git: saved.git,
    merged,
    copies: [...Object.values(DOCUMENT_FILES), STATE_FILE]
      .map((name) => copyPath(docsDir, name, number))
      .filter((path) => existsSync(path)),
    tasks: taskReport(saved, input),
  };
}
