import { setTimeout as sleep } from 'node:timers/promises';
import { isolated } from '../../adapters/process/isolated.js';
import type { AgentSources } from '../../../schemas/agent-sources.js';
import type { Plan, Task } from '../../../schemas/plan.js';
import type { RepoContext } from '../../../schemas/repo.js';
import type { Traceability } from '../../../schemas/spec-documents.js';
import { craftsOf } from '../agents/crafts.js';
import { isNamedFor, sharesEnough } from '../agents/fit.js';
import { isMarketer } from '../agents/domains.js';
import { GENERALIST, Installed } from '../agents/installed.js';
import { pickAgents } from '../agents/pick.js';
import { indexAgents, isSmallRegistry, loadRegistry, type Agent } from '../agents/registry/index.js';
import { nothingIfRefused } from '../../refusal.js';

const SPEC_AGENTS = 6;
const SUBJECT_RIVALS = 3;
/** Short enough that the registry still gets its turn after sources that hang. */
const SOURCE_TIMEOUT_MS = 2500;
const DEADLINE_MS = 9000;

/** The craft that a type of task calls for, whatever its files. */
const TYPE_CRAFTS: Partial<Record<Task['task_type'], string[]>> = {
  create_model: ['database'],
  add_endpoint: ['backend'],
  add_endpoint_complex: ['backend'],
  create_middleware: ['security'],
  architectural: ['architect'],
  integration_test: ['performance'],
  bug_fix: ['debugger'],
};

/** What every task of a plan asks for. */
const BUILDER_WORDS = 'software engineer developer code';

/** A longer name is a narrower field: React, and then React Native. */
const lengthOf = ({ name }: Agent): number => name.split(/[\s_-]+/).length;

/** The names of the agents that suit a spec. None if finding them fails or takes too long. */
export function agentsForSpec(
  name: string,
  { user_stories, adr_decisions, acceptance_criteria }: Traceability,
  root: string | null,
  sources: AgentSources | undefined,
): Promise<string[]> {
  const task = [
    name,
    ...[...Object.values(user_stories), ...Object.values(adr_decisions)].map(({ title }) => title),
    ...Object.values(acceptance_criteria).map(({ description }) => description),
  ].join('. ');
  const timeoutMs = Math.min(sources?.timeoutMs ?? SOURCE_TIMEOUT_MS, SOURCE_TIMEOUT_MS);
  const names = pickAgents({
    task,
    root,
    sources: { ...sources, timeoutMs },
    top: SPEC_AGENTS,
    domain: 'build',
    onlyBuilders: true,
  }).then(
    ({ agents }) => agents.map((agent) => agent.name),
    () => [],
  );
  return Promise.race([names, sleep(DEADLINE_MS, [], { ref: false })]);
}

/**
 * Names an installed agent for each task: the planner's choice, else a builder who is named for its subject, else one
 * for its files' framework, language or layer, or for its type, else a default.
 */
export async function withAgents(plan: Plan, root: string | null, repo?: RepoContext | null): Promise<Plan> {
  const registry = root === null ? [] : await loadRegistry(root).catch(nothingIfRefused);
  return assignIsolated(plan, registry ?? [], repo);
}

function assign({ tasks }: Plan, registry: Agent[], repo: RepoContext | null | undefined): Plan {
  const installed = new Installed(registry);
  const candidates = registry.filter((agent) => !isMarketer(agent));
  const index = indexAgents(candidates);
  const rank = (text: string): { agent: Agent; why: string[] }[] =>
    index(text, { top: candidates.length }).agents.flatMap(({ name, slug, why }) => {
      const agent = installed.usable(name, slug);
      return agent ? [{ agent, why }] : [];
    });
  // To share the task's subject is not enough: whoever writes about carts doesn't build their table.
  const builders = new Set(rank(BUILDER_WORDS).map(({ agent }) => agent));

  function forSubject({ title }: Task): Agent | undefined {
    return rank(title)
      .slice(0, SUBJECT_RIVALS)
      .find(
        ({ agent, why }) =>
          why.length > 1 &&
          builders.has(agent) &&
          why.some((word) => isNamedFor(agent, word)) &&
          sharesEnough(agent, why, title),
      )?.agent;
  }

  function forCraft({ task_type, code_files = [] }: Task): Agent | undefined {
    const ofFiles = craftsOf(
      code_files.map(({ path }) => path),
      repo,
    );
    const crafts = [...ofFiles, ...(TYPE_CRAFTS[task_type] ?? [])];
    const ranked = rank(`${crafts.join(' ')} ${BUILDER_WORDS}`);
    const plainest = (craft: string) =>
      ranked
        .filter(({ agent }) => isNamedFor(agent, craft))
        .toSorted((a, b) => lengthOf(a.agent) - lengthOf(b.agent));
    const described = ranked.filter(({ why }) => why.filter((word) => ofFiles.includes(word)).length > 1);
    return [...crafts.flatMap(plainest), ...described.filter(({ agent }) => builders.has(agent))][0]?.agent;
  }

  function agentFor(task: Task): Agent {
    const named = task.agent === undefined ? undefined : installed.usable(task.agent);
    const tester = task.task_type.endsWith('_test') ? installed.usable('tester') : undefined;
    const forTest = task.task_type === 'add_test' ? tester : undefined;
    return (
      named ??
      forTest ??
      forSubject(task) ??
      forCraft(task) ??
      tester ??
      installed.usable('coder') ??
      GENERALIST
    );
  }
  return { tasks: tasks.map((task) => ({ ...task, agent: agentFor(task).name })) };
}

const assignIsolated = isolated(import.meta.url, assign, {
  doing: ({ tasks }, registry) => `Matching ${tasks.length} tasks to ${registry.length} agents`,
  advice: 'Remove some agents.',
  seconds: 120,
  isSmall: ({ tasks }, registry) => isSmallRegistry(registry) && tasks.length * registry.length <= 5000,
});
