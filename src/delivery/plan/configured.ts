import { lstat, mkdtemp, realpath, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { TASKS_FILE, type Plan } from '../../../schemas/plan.js';
import type { PlannerConfig } from '../../../schemas/planner.js';
import { parseJson, readTextFile } from '../../adapters/files/read.js';
import { makePrivateFolder } from '../../adapters/files/write.js';
import { runProgram } from '../../adapters/process/run.js';
import { Refusal } from '../../refusal.js';
import { counted, excerpt, listed } from '../../text/phrases.js';
import { withoutFolders } from '../handoff/plan-files.js';
import { checkPlan } from './check.js';
import type { Assignment } from './plan-session.js';
import { promptFor } from './prompt.js';
import { makeScratch, type Scratch } from './scratch.js';

const MAX_CHANGES_SHOWN = 5;
const LAST_LINES_SHOWN = 3;
const MIN_SECRET_CHARS = 6;

interface Run {
  planner: PlannerConfig;
  /** This session's own. Each attempt gets a new folder in it, and it is removed at the end. */
  folder: string;
  /** Aborts when the service stops. */
  signal: AbortSignal;
}

function withoutEnvValues(text: string, { env }: PlannerConfig): string {
  return Object.entries(env)
    .filter(([, value]) => value.length >= MIN_SECRET_CHARS)
    .reduce((safe, [name, value]) => safe.replaceAll(value, () => `$${name}`), text);
}

async function takePlan(scratch: Scratch, { state }: Assignment): Promise<Plan> {
  const changes = await scratch.changes();
  if (changes.length > 0) {
    const shown = changes.slice(0, MAX_CHANGES_SHOWN).map((name) => excerpt(name, 80));
    if (changes.length > shown.length) shown.push(`${changes.length - shown.length} more`);
    throw new Refusal(`It changed ${listed(shown)}, and may write only ${TASKS_FILE}.`);
  }
  const path = join(scratch.worktree, TASKS_FILE);
  if (!(await lstat(path).catch(() => undefined))?.isFile())
    throw new Refusal(`It didn't write ${TASKS_FILE}.`);
  // The copy is about to be deleted.
  const text = withoutFolders(await readTextFile(path, TASKS_FILE), [scratch.docsDir, scratch.worktree]);
  return checkPlan(parseJson(text, TASKS_FILE), state.traceability);
}

async function attempt(
  run: Run,
  assignment: Assignment,
  scratch: Scratch,
  lastError: string | undefined,
): Promise<Plan> {
  const { planner, signal } = run;
  const minutes = planner.timeout_minutes ?? assignment.state.config.timeout_minutes;
  const { status, reason, stdout, stderr } = await runProgram({
    command: planner.command,
    cwd: scratch.worktree,
    env: { HOME: scratch.home, ...planner.env },
    input: promptFor(scratch, lastError),
    timeoutMs: Math.ceil(minutes * 60_000),
    signal,
  });
  // Not a refusal, so the job runs again after the restart.
  signal.throwIfAborted();
  if (status === 'ok') return takePlan(scratch, assignment);
  const said = withoutEnvValues(stderr.trim() || stdout.trim(), planner)
    .split('\n')
    .slice(-LAST_LINES_SHOWN)
    .join(' ');
  throw new Refusal(`It ${reason}.${said && ` It said: ${excerpt(said, 300)}`}`);
}

/** Runs a repository's planner until it gives a sound plan, or its retries are used up. */
export async function runPlanner(run: Run, assignment: Assignment): Promise<Plan> {
  const { planner, folder } = run;
  const { retries } = assignment.state.config;
  const informed = planner.retries?.same_agent ?? retries.same_agent;
  const attempts = 1 + informed + (planner.retries?.fresh_agent ?? retries.fresh_agent);
  let lastError: string | undefined;
  await makePrivateFolder(folder);
  try {
    for (let index = 0; index < attempts; index += 1) {
      const own = await realpath(await mkdtemp(join(folder, 'attempt-')));
      const scratch = await makeScratch(own, assignment);
      try {
        return await attempt(run, assignment, scratch, index <= informed ? lastError : undefined);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        lastError = error.message;
      }
      await discard(own);
    }
  } finally {
    await discard(folder);
  }
  throw new Refusal(
    `The planner failed after ${counted(attempts, 'attempt')}, and nothing of it was kept. ${lastError}`,
  );
}

/** A container can leave files that this user can't delete, which is no reason to lose a plan. */
function discard(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
}
