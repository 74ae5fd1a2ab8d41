import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { createEraser } from '../../jobs/erase.js';
import { configSchema } from '../../schemas/config.js';
import type { RepoConfig } from '../../schemas/settings.js';
import { SpecStore } from '../../src/delivery/spec-store.js';
import { backUp } from '../../src/runtime/backup/backup.js';
import { restore } from '../../src/runtime/backup/restore.js';
import { git, makeRepo, temporaryFolder } from '../support/repo.js';
import { editionOf, written } from './edition.js';
import { bareCopyOf, botOn, BRANCH, context, ID, input, redis, subjects, worktreeOf } from './world.js';

const SPEC = `spec/${ID}`;
const FOLDER = `docs/specs/${ID}`;
const ben = { id: 'UBEN', name: 'Ben', access: 'member', admin: true } as const;

/** Each amendment raises the status in AC-001 by one. */
const after = (count: number) =>
  written(
    editionOf(
      [
        ['name', 'Gift cards'],
        ['problem', 'Shoppers ask for gift cards'],
        ['story', 'Redeem a card'],
        ['criterion', `Returns HTTP ${200 + count}`],
        ['data', 'A card has a code and a balance'],
        ['decision', 'Keep codes in Postgres'],
      ],
      {
        approvals: [{ by: ben, version: 'abc', atMs: 0 }],
        amendments: Array.from({ length: count }, (_, index) => ({
          number: index + 1,
          date: '2025-03-05',
          by: ['Ana'],
          added: [],
          changed: ['AC-001'],
          removed: [],
          topics: [],
          supersedes: [],
        })),
      },
    ),
  );

function bot(root = makeRepo(), config: Partial<RepoConfig> = {}) {
  const { jobs, handOff, settings } = botOn(root, config);
  return {
    root,
    settings,
    jobs,
    handOff: (sessionId = ID) => handOff({ ...after(0), sessionId }),
    plan: () =>
      jobs.plan(
        {
          repo: 'shop',
          sessionId: ID,
          by: 'UANA',
          builtIn: false,
          reopening: { ...input, ...after(0), amendments: [] },
        },
        context,
      ),
    amend: (count: number) => {
      const now = after(count);
      const { amendments } = now.edition;
      return jobs.amend({ ...input, ...now, before: after(count - 1), amendments, atMs: 1e12 }, context);
    },
    show: (name: string) => git(root, 'show', `${SPEC}:${FOLDER}/${name}`),
    changed: () =>
      git(root, 'diff', '--name-only', `main...${SPEC}`).replaceAll(`${FOLDER}/`, '').split('\n'),
  };
}

beforeEach(() => redis.flushall());

function editIntro(checkout: string) {
  git(checkout, 'switch', SPEC);
  const path = join(checkout, FOLDER, 'PRD.md');
  writeFileSync(path, readFileSync(path, 'utf8').replace('Shoppers ask', 'Many shoppers ask'));
  git(checkout, 'commit', '-am', 'Say how many');
}

/** Gives the repository an origin, and gives the clone from which someone pushed an edit of the spec. */
function pushEditFromLaptop(root: string): string {
  const remote = bareCopyOf(root);
  git(root, 'remote', 'add', 'origin', remote);
  const laptop = join(temporaryFolder(), 'shop');
  git(root, 'clone', remote, laptop);
  editIntro(laptop);
  git(laptop, 'push');
  return laptop;
}

const specBranch = { branch: SPEC, folder: FOLDER };
const DOCUMENTS = ['ADR.md', 'PRD.md', 'TECHNICAL_DESIGN.md'];

describe('spec/<id>', () => {
  it('holds only the spec, takes the plan and an amendment once each, and is never pushed', async () => {
    const { root, settings, handOff, plan, amend, show, changed } = bot(makeRepo(), { push: true });
    const remote = bareCopyOf(root);
    git(root, 'remote', 'add', 'origin', remote);
    for (const step of [handOff, plan, () => amend(1)]) {
      const first = await step();
      expect(first).toMatchObject({ git: { specBranch } });
      expect(await step()).toEqual(first);
    }
    expect(subjects(root, `main..${SPEC}`)).toEqual([
      'docs: amend the spec of gift-cards (amendment 1)',
      'chore: plan the tasks of gift-cards',
      'docs: add the spec of gift-cards',
    ]);
    expect(changed()).toEqual([...DOCUMENTS, 'spec.json', 'tasks.json']);
    expect(show('PRD.md')).toBe(after(1).documents.prd.trim());
    expect(JSON.parse(show('spec.json'))).toEqual({
      format_version: 1,
      id: ID,
      ...after(1).edition,
      approvals: [{ by: { id: 'UBEN', name: 'Ben' }, version: 'abc', atMs: 0 }],
    });
    expect(JSON.parse(show('tasks.json')).tasks).toMatchObject([
      { title: 'Store the data: A card has a code and a balance' },
      { title: 'Redeem a card', needs_review: [{ changed: ['AC-001'] }] },
    ]);
    for (const path of [root, settings.docsDir])
      expect(git(root, 'log', '-p', `main..${SPEC}`)).not.toContain(path);
    expect(git(remote, 'branch', '--format=%(refname:short)').split('\n')).toEqual([BRANCH, 'main']);
  });

  it("merges cleanly beside another spec's, and beside the session's own branch", async () => {
    const { root, handOff, plan } = bot();
    await handOff();
    await plan();
    await handOff('gift-cards-ffffffff');
    for (const branch of [SPEC, 'spec/gift-cards-ffffffff', BRANCH]) git(root, 'merge', '--no-edit', branch);
    expect(git(root, 'ls-files', '*/spec.json').split('\n')).toHaveLength(2);
  });

  it("names no path of the host that a repository's planner wrote", async () => {
    const script = `const fs = require('fs'), here = process.cwd(), { spec_paths } = require(here + '/state.json');
      fs.mkdirSync('docs', { recursive: true });
      fs.writeFileSync('docs/tasks.json', JSON.stringify({ tasks: [{
        id: '001', title: 'Redeem', objective: 'POST /cards in ' + here + '/cards.ts, by ' + spec_paths.prd,
        task_type: 'add_method', acceptance_criteria: [{ id: 'AC-001', criterion: 'x' }],
        status: 'pending', depends_on: [], traces_to: {} }] }));`;
    const planner = { command: [process.execPath, '-e', script], allow: ['UANA'], env: {} };
    const { handOff, plan, show } = bot(makeRepo(), { planner });
    await handOff();
    await plan();
    expect(JSON.parse(show('tasks.json')).tasks[0].objective).toBe('POST /cards in cards.ts, by PRD.md');
  });

  it('keeps an edit that someone pushed to it', async () => {
    const { root, handOff, plan, amend, show } = bot();
    await handOff();
    pushEditFromLaptop(root);
    await plan();
    await amend(1);
    await amend(2);
    expect(subjects(root, SPEC)[3]).toBe('Say how many');
    expect(show('PRD.md')).toBe(after(2).documents.prd.replace('Shoppers ask', 'Many shoppers ask').trim());
  });

  it('is left alone while it is checked out, and catches up afterwards', async () => {
    const { root, handOff, plan, amend, show, changed } = bot();
    await handOff();
    editIntro(root);
    const specBranchError = expect.stringContaining('It is checked out');
    expect(await plan()).toMatchObject({ status: 'done', git: { specBranchError } });
    expect(await amend(1)).toMatchObject({ status: 'done', git: { specBranchError } });
    expect([subjects(root, SPEC)[0], git(root, 'status', '--porcelain')]).toEqual(['Say how many', '']);

    git(root, 'switch', 'main');
    await amend(2);
    expect(show('PRD.md')).toBe(after(2).documents.prd.replace('Shoppers ask', 'Many shoppers ask').trim());
    expect(changed()).toContain('tasks.json');
  });

  it.each([
    ['deleted', ['branch', '-D', SPEC]],
    ['merged', ['merge', '--no-ff', '--no-edit', SPEC]],
    ['squashed', ['merge', '--squash', SPEC]],
  ])('starts anew from the base once it is %s', async (_, command) => {
    const { root, handOff, amend, show } = bot();
    await handOff();
    git(root, ...command);
    git(root, 'commit', '--allow-empty', '-m', 'Move on');
    await amend(1);
    expect(git(root, 'rev-parse', `${SPEC}^`)).toBe(git(root, 'rev-parse', 'main'));
    expect(show('PRD.md')).toBe(after(1).documents.prd.trim());
  });

  it('is made for jobs that format 1 queued, which have no spec', async () => {
    const { root, jobs, plan, changed, show } = bot();
    await createEraser(redis, temporaryFolder()).erase(context.conversation);
    await jobs.handoff(input, context);
    git(root, 'branch', '-D', SPEC);
    expect(await plan()).toMatchObject({ git: { specBranch } });
    expect(changed()).toEqual([...DOCUMENTS, 'tasks.json']);
    expect(JSON.parse(show('tasks.json')).tasks).toMatchObject([
      { objective: 'Deliver US-001: Redeem a card. Decision: Codes.' },
    ]);
  });

  it("doesn't stop a handoff when its folder can't be made", async () => {
    const { git: result } = await bot(makeRepo({ docs: 'A file' })).handOff();
    expect(result?.specBranchError).toContain('docs should be a folder');
  });

  it('goes in the folder of the settings, or is turned off', async () => {
    const moved = bot(makeRepo(), { specFolder: 'rfcs' });
    await moved.handOff();
    expect(moved.changed()).toContain(`rfcs/${ID}/spec.json`);
    const off = bot(makeRepo(), { specBranch: false });
    await off.handOff();
    await off.amend(1);
    expect(git(off.root, 'branch', '--list', 'spec/*')).toBe('');
  });

  it.each(['/specs', '../specs', 'docs/../..', '.git/specs', 'docs//specs', '.'])(
    'refuses the folder %s',
    (specFolder) => {
      const { error } = configSchema.safeParse({ repositories: [{ name: 'shop', path: '.', specFolder }] });
      expect(error?.message).toContain('expected a folder inside the repository');
    },
  );
});

describe('after a merge', () => {
  const fileOn = (root: string, name: string) => JSON.parse(git(root, 'show', `${BRANCH}:${name}`));
  function deleteBranches(root: string) {
    git(root, 'worktree', 'remove', '--force', worktreeOf(root));
    git(root, 'branch', '-D', BRANCH, SPEC);
  }

  it.each([
    ['merged', ['merge', '--no-ff', '--no-edit', `origin/${SPEC}`]],
    ['squashed', ['merge', '--squash', `origin/${SPEC}`]],
    ['rebased', ['cherry-pick', `main..origin/${SPEC}`]],
  ])(
    'amendments push without force and merge cleanly, once it was %s on origin alone',
    async (_, command) => {
      const { root, handOff, plan, amend } = bot();
      await handOff();
      await plan();
      const laptop = pushEditFromLaptop(root);
      git(laptop, 'switch', 'main');
      git(laptop, 'commit', '--allow-empty', '-m', 'Other work');
      git(laptop, ...command);
      git(laptop, 'commit', '--allow-empty', '-m', 'Take the spec');
      git(laptop, 'push');

      await amend(1);
      await amend(2);
      git(root, 'push', 'origin', SPEC);
      git(laptop, 'fetch');
      git(laptop, 'merge', '--no-edit', `origin/${SPEC}`);
      expect(readFileSync(join(laptop, FOLDER, 'PRD.md'), 'utf8')).toBe(
        after(2).documents.prd.replace('Shoppers ask', 'Many shoppers ask'),
      );
    },
  );

  it('takes the spec from the base when a reviewer edited it on a branch that is gone', async () => {
    const { root, handOff, amend, show } = bot();
    await handOff();
    const tip = git(root, 'rev-parse', SPEC);
    editIntro(root);
    git(root, 'switch', 'main');
    git(root, 'merge', '--squash', SPEC);
    git(root, 'commit', '-m', 'Take the spec');
    git(root, 'branch', '-f', SPEC, tip);
    await amend(1);
    expect(git(root, 'rev-parse', `${SPEC}^`)).toBe(git(root, 'rev-parse', 'main'));
    expect(show('PRD.md')).toContain('Many shoppers ask');
  });

  it("keeps developers' progress when the session's branch was merged and deleted", async () => {
    const { root, handOff, plan, amend } = bot();
    await handOff();
    await plan();
    const path = join(worktreeOf(root), 'docs/tasks.json');
    writeFileSync(path, readFileSync(path, 'utf8').replace('"pending"', '"completed"'));
    git(worktreeOf(root), 'commit', '-am', 'Finish a task');
    git(root, 'merge', '--squash', BRANCH);
    git(root, 'commit', '-m', 'Gift cards');
    deleteBranches(root);
    const result = await amend(1);
    expect(await amend(1)).toEqual(result);
    expect(fileOn(root, 'docs/tasks.json').tasks).toMatchObject([
      { status: 'completed' },
      { needs_review: [{ changed: ['AC-001'] }] },
    ]);
    expect(git(root, 'rev-parse', `${BRANCH}~2`)).toBe(git(root, 'rev-parse', 'main'));
  });

  it('finds the plan in the merged spec when both branches were deleted', async () => {
    const { root, handOff, plan, amend, changed } = bot();
    await handOff();
    await plan();
    await amend(1);
    git(root, 'merge', SPEC);
    deleteBranches(root);
    expect(await amend(2)).toMatchObject({
      status: 'done',
      tasks: { flagged: [{ ids: ['AC-001 changed'] }] },
    });
    expect(fileOn(root, 'state.json')).toMatchObject({
      phase: 'implementing',
      amendments: [{ number: 1 }, { number: 2 }],
      traceability: {
        acceptance_criteria: { 'AC-001': { description: 'Returns HTTP 202', tasks: ['002'] } },
      },
    });
    expect(changed()).toContain('PRD.md');
  });

  it.each([
    ['a spec', after(0)],
    ['a spec of format 1', { documents: after(0).documents, traceability: after(0).traceability }],
  ])('plans %s whose branches are gone', async (_, spec) => {
    const { root, jobs, plan, changed } = bot();
    await jobs.handoff({ ...input, ...spec }, context);
    git(root, 'merge', SPEC);
    deleteBranches(root);
    expect(await plan()).toMatchObject({ status: 'done', git: { specBranch } });
    expect(changed()).toEqual(['tasks.json']);
    expect(fileOn(root, 'state.json').phase).toBe('implementing');
  });
});

it(
  "an amendment refreshes unfinished tasks' files, and keeps those that people added",
  { timeout: 60_000 },
  async () => {
    const { root, jobs, plan, show } = bot(makeRepo({ 'old.ts': '', 'new.ts': '', 'mine.ts': '' }));
    const designing = (count: number, path: string) => {
      const file = { path, isNew: false, basis: 'named' as const, lines: [], stories: [], tests: [] };
      return written({
        ...after(count).edition,
        code: { commit: git(root, 'rev-parse', 'main'), files: [file] },
      });
    };
    const [before, now] = [designing(0, 'old.ts'), designing(1, 'new.ts')];
    await jobs.handoff({ ...input, ...before }, context);
    await plan();
    const path = join(worktreeOf(root), 'docs/tasks.json');
    const { tasks } = JSON.parse(readFileSync(path, 'utf8'));
    tasks[0].status = 'completed';
    tasks[1].code_files.push({ ...tasks[1].code_files[0], path: 'mine.ts' });
    writeFileSync(path, JSON.stringify({ tasks }));
    git(worktreeOf(root), 'commit', '-am', 'Start');
    await jobs.amend({ ...input, ...now, before, amendments: now.edition.amendments, atMs: 1e12 }, context);
    expect(JSON.parse(show('tasks.json')).tasks).toMatchObject([
      { code_files: [{ path: 'old.ts' }] },
      { code_files: [{ path: 'new.ts' }, { path: 'mine.ts' }] },
    ]);
  },
);

describe('the stored spec', () => {
  const specs = new SpecStore(redis);
  const { team, conversation, channel } = context;

  it('is kept by team, id and version, comes back from a backup, and goes with its conversation', async () => {
    const { handOff, amend } = bot();
    await handOff();
    await amend(1);
    await redis.hset(`discover:c:${conversation}`, { team, channel });
    const file = join(temporaryFolder(), 'bot.jsonl');
    await backUp(redis, [], file);
    await redis.flushall();
    await restore(redis, () => ({ start: async () => {} }), file);

    expect(await specs.get(team, ID)).toEqual({ edition: after(1).edition, conversation, channel });
    expect((await specs.get(team, ID, 1))?.edition).toEqual(after(0).edition);
    expect([await specs.get(team, ID, 3), await specs.get('T2', ID)]).toEqual([undefined, undefined]);
    await createEraser(redis, temporaryFolder()).erase(conversation);
    expect(await redis.keys('*')).toEqual(['discover:rewrite:wanted']);
  });

  it("gives way to the plan job's own when there is none", async () => {
    const { jobs } = bot();
    const { edition, ...rest } = after(0);
    await jobs.handoff({ ...input, ...rest }, context);
    const request = { repo: 'shop', sessionId: ID, by: 'UANA', builtIn: true, spec: edition.spec };
    expect(await jobs.plan(request, context)).toMatchObject({
      plan: { tasks: [{ task_type: 'create_model' }, { title: 'Redeem a card' }] },
    });
  });
});
