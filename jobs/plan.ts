import { join } from 'node:path';
import type { ModelResult } from '../schemas/model.js';
import type { Plan } from '../schemas/plan.js';
import type { Settings } from '../schemas/settings.js';
import type { Model } from '../src/adapters/model/model.js';
import { withAgents } from '../src/delivery/plan/agents.js';
import { planTasks } from '../src/delivery/plan/built-in.js';
import { runPlanner } from '../src/delivery/plan/configured.js';
import { codebaseOf } from '../src/delivery/plan/existing.js';
import { withFiles } from '../src/delivery/plan/files.js';
import { planSession, type Assignment } from '../src/delivery/plan/plan-session.js';
import { splitWithModel } from '../src/delivery/plan/split.js';
import { sessionOf } from '../src/delivery/session.js';
import type { SpecStore } from '../src/delivery/spec-store.js';
import { Code } from '../src/adapters/git/code.js';
import { Git } from '../src/adapters/git/git.js';
import type { Repositories } from '../src/adapters/git/repositories.js';
import type { Processor } from './processor.js';
import { isFix } from '../src/specification/fix.js';

interface Dependencies {
  settings: Pick<Settings, 'docsDir' | 'dataDir'>;
  repositories: Repositories;
  specs: SpecStore;
  model: Model | undefined;
  now: () => number;
  /** Aborts when the service stops, which must not wait for a planner. */
  stopping: AbortSignal;
}

export function planProcessor({
  settings,
  repositories,
  specs,
  model,
  now,
  stopping,
}: Dependencies): Processor<'plan'> {
  return async ({ repo, sessionId, by, builtIn, spec, reopening }, place) => {
    const planner = repo === null || builtIn ? undefined : repositories.match(repo, place).planner;
    if (planner && !planner.allow.includes(by)) return { status: 'not_allowed', allow: planner.allow };
    const edition = (await specs.get(place.team, sessionId))?.edition;
    const known = edition ?? (spec && { spec });
    const folder = join(settings.dataDir, 'planning', sessionId);
    let split: ModelResult<Plan> | undefined;
    const draft = async (assignment: Assignment): Promise<Plan> => {
      const { source } = assignment;
      const code = source ? new Code(new Git(source.root), source.tip) : undefined;
      const codebase = await codebaseOf(code, known?.spec, edition?.code);
      if (planner)
        return withFiles(await runPlanner({ planner, folder, signal: stopping }, assignment), codebase);
      // A fix has nothing to split.
      if (model && !builtIn && !(known && isFix(known.spec)))
        split = await splitWithModel(model, assignment, known, place.conversation, codebase);
      return split?.ok ? split.value : planTasks(assignment.state.traceability, known?.spec, codebase);
    };
    const done = await planSession(
      sessionOf(repositories, settings.docsDir, { repo, sessionId, reopening }, place),
      async (assignment) => ({
        plan: await withAgents(await draft(assignment), assignment.source?.root ?? null, edition?.repo),
        usage: split?.usage,
      }),
      now,
      edition,
    );
    return split ? { ...done, asked: split.ok ? { ...split, value: true } : split } : done;
  };
}
