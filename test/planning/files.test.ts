import { describe, expect, it } from 'vitest';
import type { CodeFile } from '../../schemas/code.js';
import type { Split } from '../../schemas/plan.js';
import { Code } from '../../src/adapters/git/code.js';
import { Git } from '../../src/adapters/git/git.js';
import type { Model } from '../../src/adapters/model/model.js';
import { renderTasks } from '../../src/delivery/export/tasks.js';
import { withAgents } from '../../src/delivery/plan/agents.js';
import { planTasks } from '../../src/delivery/plan/built-in.js';
import { codebaseOf } from '../../src/delivery/plan/existing.js';
import { splitWithModel } from '../../src/delivery/plan/split.js';
import { editionOf, written, type Said } from '../repo/edition.js';
import { git, makeRepo } from '../support/repo.js';

const agent = (name: string, description: string) => ({
  [`.claude/agents/${name}.md`]: `---\nname: ${name}\ndescription: ${description}\n---\n`,
});
const REPO = {
  'model/feed.go': 'package model\n\ntype Feed struct {}\n',
  'model/feed_test.go': 'package model\n\ntype Digest struct {}\n',
  'web/pages/settings/index.tsx': '',
  'web/Badge.tsx': 'class DigestPage {}\n',
  ...agent('coder', 'Writes code'),
  ...agent('golang-pro', 'Builds services'),
  ...agent('frontend-developer', 'Builds interfaces'),
  ...agent('feed-engineer', 'Writes code that mixes cattle feed'),
};
const file = (path: string, stories: string[], more: Partial<CodeFile> = {}): CodeFile => ({
  path,
  isNew: false,
  basis: 'named',
  lines: [],
  stories,
  tests: [],
  ...more,
});
const FILES = [
  file('model/feed.go', ['US-001'], { tests: ['model/feed_test.go', 'model/gone_test.go'] }),
  file('model/mute.go', ['US-001'], { isNew: true, basis: 'model' }),
  file('web/Badge.tsx', ['US-002'], { basis: 'likely' }),
  file('web/Gone.tsx', ['US-002']),
];
const SAID: Said[] = [
  ['story', 'Mute a noisy feed'],
  ['criterion', 'A muted feed is not fetched'],
  ['story', 'See a badge'],
  ['criterion', 'The badge is grey'],
  ['data', 'Feeds get a muted_until date'],
  ['data', 'A digest has a day'],
  ['screen', 'Settings page\na switch'],
  ['screen', 'History page\na list'],
];

async function setUp(said = SAID, repo: Record<string, string> = REPO, files = FILES) {
  const root = makeRepo(repo);
  const commit = git(root, 'rev-parse', 'HEAD');
  const { edition, documents, traceability } = written(editionOf(said));
  const codebase = await codebaseOf(new Code(new Git(root), commit), edition.spec, { commit, files });
  const plan = planTasks(traceability, edition.spec, codebase);
  return { root, edition, documents, traceability, codebase, plan };
}

describe('the built-in plan', () => {
  it("gives each story its files and their tests, tells new from existing, and drops what's gone", async () => {
    const { plan, traceability } = await setUp();
    expect(plan.tasks.slice(2, 4).map(({ code_files }) => code_files)).toEqual([
      [
        { path: 'model/feed.go', is_new: false, is_guess: false, tests: ['model/feed_test.go'] },
        { path: 'model/mute.go', is_new: true, is_guess: false, tests: [] },
      ],
      [{ path: 'web/Badge.tsx', is_new: false, is_guess: true, tests: [] }],
    ]);
    expect(renderTasks(plan, traceability).replaceAll('\\', '')).toMatch(
      /Change `model\/feed.go`. Tests: `model\/feed_test.go`[^]*Add the new file `model\/mute.go`[^]*Probably change `web/,
    );
  });

  it('creates only the models and screens that the code lacks', async () => {
    const { tasks } = (await setUp()).plan;
    expect(tasks.map(({ title, task_type }) => `${task_type} ${title}`)).toEqual([
      'add_field Extend the data: Feeds get a muted_until date',
      'create_model Store the data: A digest has a day',
      'create_service Mute a noisy feed',
      'add_method See a badge',
      'add_method Change the screen: Settings page',
      'add_method Build the screen: History page',
    ]);
    expect(tasks[4]?.code_files?.[0]?.path).toBe('web/pages/settings/index.tsx');
  });

  it('gives no task a file that is only used', async () => {
    const { plan } = await setUp(SAID, REPO, [file('model/feed.go', ['US-001'], { isUsed: true })]);
    expect(JSON.stringify(plan)).not.toContain('"path":"model/feed.go"');
  });

  it('gives the tests of a model that the design left out', async () => {
    const { plan } = await setUp([['data', 'Feeds get a colour']], REPO, []);
    expect(plan.tasks[0]?.code_files).toMatchObject([
      { path: 'model/feed.go', tests: ['model/feed_test.go'] },
    ]);
  });

  it.each([
    ['shop/models.py', 'class SavedCart(models.Model):\r\n'],
    ['src/types.ts', '\uFEFFexport default interface SavedCartModel {}\n'],
    ['src/schema.ts', "export const carts = pgTable('saved_carts', {});\n"],
    ['prisma/schema.prisma', 'model SavedCart {\n'],
    ['db/migrations/1.sql', 'CREATE TABLE IF NOT EXISTS public."saved_carts" (\n'],
    ['db/schema.rb', '  create_table "saved_carts" do |t|\n'],
    ['src/cart.rs', 'pub(crate) struct SavedCart;\n'],
  ])('finds a model in %s', async (path, text) => {
    const { plan } = await setUp([['data', 'A saved cart gets a name']], { [path]: text }, []);
    expect(plan.tasks[0]).toMatchObject({ task_type: 'add_field', code_files: [{ path, is_new: false }] });
  });

  it("picks agents by the files' language, and not by one shared word", async () => {
    const { plan, root, traceability, edition } = await setUp();
    const agentsOf = async (tasks: typeof plan) =>
      (await withAgents(tasks, root)).tasks.map((task) => task.agent);
    expect((await agentsOf(plan)).slice(2, 4)).toEqual(['golang-pro', 'frontend-developer']);
    expect((await agentsOf(planTasks(traceability, edition.spec))).slice(2, 4)).toEqual(['coder', 'coder']);
  });
});

describe("a model's plan", () => {
  async function split(task: Partial<Split['tasks'][number]>) {
    const { edition, documents, traceability, codebase } = await setUp();
    const usual = {
      title: 'Mute',
      objective: '',
      task_type: 'add_method',
      criteria: ['AC-001', 'AC-002'],
      after: [],
    };
    const value = { tasks: [{ ...usual, ...task }] };
    let problem: string | undefined;
    const model = {
      ask({ check }: { check: (answer: unknown) => string | undefined }) {
        problem = check(value);
        return { ok: true, value };
      },
    } as unknown as Model;
    const state = { traceability, config: {} } as Parameters<typeof splitWithModel>[1]['state'];
    const result = await splitWithModel(model, { state, documents }, edition, 'conversation', codebase);
    return result.ok ? result.value.tasks[0]?.code_files?.map(({ path }) => path) : problem;
  }

  it('takes the files that a task names, and no others', async () => {
    const objective = 'Show feed.muted in Node.js, at /feeds/all.json (web/Badge.tsx). See `mute.go`.';
    expect(await split({ objective })).toEqual(['web/Badge.tsx', 'model/mute.go']);
  });

  it.each(['model/muting.go', 'store/feed.go', 'Muter.tsx'])('is sent back for naming %s', async (path) => {
    expect(await split({ objective: `Change it (${path}).` })).toContain(`doesn't have ${path}`);
  });

  it('is sent back for creating a model that exists', async () => {
    const task = {
      title: 'Create the Feed model',
      objective: 'Store it.',
      task_type: 'create_model',
    } as const;
    expect(await split(task)).toContain('Feed is already in the code');
  });
});
