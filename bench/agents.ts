// Usage: npx tsx bench/agents.ts <folder with registry.json, tasks.json and front-matter.jsonl> [--misses]
// agents-sets/ holds model-labelled tasks for those front matters. A task with no agents fits nobody.
import { copyFile, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { type Agent, indexAgents, loadRegistry, rankAgents } from '../src/delivery/agents/registry/index.js';
import { planSchema, TASK_TYPES } from '../schemas/plan.js';
import { pickAgents } from '../src/delivery/agents/pick.js';
import { withAgents } from '../src/delivery/plan/agents.js';
import { readJsonFile } from '../src/adapters/files/read.js';
import { readJsonLines } from './json-lines.js';

const Task = z.object({ task: z.string(), agents: z.array(z.string()) });
const AgentFile = z.object({ path: z.string().regex(/^[\w-]+(?:\/\w[\w.-]*)+$/), front_matter: z.string() });
const PlanTask = Task.extend({ type: z.enum(TASK_TYPES), files: z.array(z.string()) });
const GENERALISTS = ['coder', 'general-purpose'];
const setPath = (name: string): string =>
  fileURLToPath(new URL(`agents-sets/${name}.jsonl`, import.meta.url));

/** Agents, and the temporary repository that holds them. */
interface Installed {
  root: string;
  agents: Agent[];
}

async function installed(fill: (root: string) => Promise<void>): Promise<Installed> {
  const root = await mkdtemp(join(tmpdir(), 'bench-agents-'));
  await fill(root);
  return { root, agents: await loadRegistry(root) };
}

/** The first answer of `/discover agents`, which falls back on the generalist. */
async function reportPicks(title: string, { root }: Installed, tasks: z.infer<typeof Task>[]): Promise<void> {
  let right = 0;
  for (const { task, agents: wanted } of tasks) {
    const [first] = (await pickAgents({ task, root })).agents;
    if ((wanted.length > 0 ? wanted : GENERALISTS).includes(first?.slug ?? '')) right += 1;
    else if (process.argv.includes('--misses'))
      console.log(`  - ${task}: ${first?.slug} (${first?.why.join(' ')})`);
  }
  console.log(`${title}: the first answer is right for ${right} of ${tasks.length}`);
}

async function reportPlan(
  title: string,
  { root, agents }: Installed,
  rows: z.infer<typeof PlanTask>[],
): Promise<void> {
  const drafts = rows.map(({ task, type, files }) => ({
    id: '001',
    title: task,
    objective: `Deliver US-001: ${task}.`,
    task_type: type,
    acceptance_criteria: [],
    status: 'pending',
    depends_on: [],
    traces_to: {},
    code_files: files.map((path) => ({ path, is_new: false, is_guess: false, tests: [] })),
  }));
  const { tasks } = await withAgents(planSchema.parse({ tasks: drafts }), root);
  const counts = { right: 0, wrong: 0, missed: 0 };
  for (const [index, row] of rows.entries()) {
    const wanted = agents.filter(({ slug }) => row.agents.includes(slug)).map(({ name }) => name);
    const got = tasks[index]?.agent ?? '';
    const isRight = (wanted.length > 0 ? wanted : GENERALISTS).includes(got);
    counts[isRight ? 'right' : GENERALISTS.includes(got) ? 'missed' : 'wrong'] += 1;
    if (!isRight && process.argv.includes('--misses')) console.log(`  - ${row.task}: ${got}`);
  }
  console.log(
    `${title}: ${counts.right} right, ${counts.wrong} to a wrong specialist, ${counts.missed} to the generalist though one fits`,
  );
}

function report(title: string, { agents }: Installed, tasks: z.infer<typeof Task>[], unfit: string[]): void {
  const rank = indexAgents(agents);
  const results = tasks.map(({ task, agents: right }) => {
    const ranking = rank(task);
    return { task, right, ...ranking, place: ranking.agents.findIndex(({ slug }) => right.includes(slug)) };
  });
  const first = results.filter(({ place }) => place === 0);
  const topThree = results.filter(({ place }) => place >= 0);
  const sure = results.filter(({ confident }) => confident);
  const fooled = unfit.filter((task) => rank(task).confident);
  console.log(`${title}: ${agents.length} agents, ${tasks.length} tasks`);
  console.log(`  first is right ${first.length}, right one in the top three ${topThree.length}`);
  console.log(
    `  confident of ${sure.length}, and right in ${sure.filter(({ place }) => place === 0).length}`,
  );
  console.log(`  confident of ${fooled.length} of ${unfit.length} tasks that fit nobody`);
  if (!process.argv.includes('--misses')) return;
  for (const { task, right, agents: got } of results.filter(({ place }) => place !== 0)) {
    const shown = got.map(({ slug, score, why }) => `${slug} ${score} (${why.join(' ')})`);
    console.log(`  - ${task}\n      wanted ${right.join(', ')}\n      got ${shown.join(', ')}`);
  }
  for (const task of fooled) console.log(`  - ${task}: fits nobody`);
}

const folder = process.argv[2];
if (!folder) {
  console.error('Usage: npx tsx bench/agents.ts <data folder> [--misses]');
  process.exit(2);
}

const tasks = await readJsonFile(z.array(Task), resolve(folder, 'tasks.json'));
const own = await readJsonLines(Task, setPath('tuning'));
const fresh = await readJsonLines(Task, setPath('fresh'));
const files = await readJsonLines(AgentFile, resolve(folder, 'front-matter.jsonl'));

const registry = await installed(async (root) => {
  await mkdir(join(root, '.monomind'));
  await copyFile(resolve(folder, 'registry.json'), join(root, '.monomind/registry.json'));
});
const collection = await installed(async (root) => {
  for (const file of files) {
    const path = join(root, '.claude/agents', file.path.replace(/^categories\//, ''));
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, `---\n${file.front_matter}\n---\n`);
  }
});

// Timed before any other ranking, so that the code is cold.
const both = [...registry.agents, ...collection.agents];
const many = Array.from({ length: Math.ceil(10_000 / both.length) }, (_, copy) =>
  both.map((agent, index) => ({
    ...agent,
    slug: `${agent.slug}-${copy}`,
    name: `${agent.name} v${copy}x${index}`,
  })),
)
  .flat()
  .slice(0, 10_000);
const startedMs = performance.now();
rankAgents(many, 'Review the payment API for security holes and write regression tests');
const elapsedMs = Math.round(performance.now() - startedMs);

const unfit = own.filter(({ agents }) => agents.length === 0).map(({ task }) => task);
const fit = own.filter(({ agents }) => agents.length > 0);
const described = collection.agents.filter(({ description }) => description !== '');
report('Public tasks', registry, tasks, unfit);
report('Model-labelled tasks, for tuning', collection, fit, unfit);
report('Model-labelled tasks, fresh', collection, fresh, unfit);
await reportPicks('Public tasks', registry, tasks);
await reportPicks('Model-labelled tasks, for tuning', collection, fit);
await reportPicks('Model-labelled tasks, fresh', collection, fresh);
for (const set of ['plan-tuning', 'plan-fresh']) {
  const rows = await readJsonLines(PlanTask, setPath(set));
  const nobody = [...rows, ...(set === 'plan-tuning' ? own : [])].filter(({ agents }) => agents.length === 0);
  for (const [name, source] of Object.entries({ registry, collection })) {
    await reportPlan(`${set}, ${name}`, source, rows);
    await reportPicks(`${set}, ${name}, tasks that fit nobody`, source, nobody);
  }
}
for (const { root } of [registry, collection]) await rm(root, { recursive: true });
console.log(`Front matters loaded with a description: ${described.length} of ${files.length}`);
console.log(`Indexing and ranking ${many.length} agents: ${elapsedMs} ms`);
if (described.length < files.length) process.exitCode = 1;
