import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { textOf } from '../../sandbox/index.js';
import { TIDY } from '../spec/thread.js';
import { connectAgent } from '../support/mcp.js';
import { git, makeRepo, temporaryFolder } from '../support/repo.js';
import { MAIN, startWorld } from '../support/service.js';
import { Talk } from '../support/talk.js';
import { talkUpTo } from './traces.js';

const PATIENT = { timeout: 30_000, interval: 200 };
const CRITERION = 'Given 3 quokka orders in May, when I export May, then the file has 3 rows';

/** A planned spec, from which Ben has deleted a criterion. */
async function withDeletion(settings: object, meanwhile?: (path: string, worktree: string) => void) {
  const [path, origin] = [makeRepo(), temporaryFolder()];
  git(origin, 'init', '--bare');
  git(path, 'remote', 'add', 'origin', origin);
  git(path, 'push', 'origin', 'main');
  const world = await startWorld({
    repo: null,
    config: { repositories: [{ name: 'shop', path, ...settings }] },
  });
  const talk = await Talk.start(world, 'Export orders as CSV');
  await talkUpTo(talk, 'criteria', TIDY);
  await talk.say('ben', CRITERION);
  const said = talk.messages().findLast(({ user }) => user === 'UBEN') ?? expect.unreachable();
  await talkUpTo(talk, 'spec_done', TIDY);
  const worktree = /Worktree: `(.+?)`/.exec(talk.text)?.[1] ?? '';
  await talk.say('ana', 'plan', 'plan_done');
  meanwhile?.(path, worktree);
  await talk.after(() => talk.person('ben').delete(said), 'erase_words');

  const amend = async (outcome: RegExp) => {
    await talk.say('ana', 'amend');
    await talk.say('ana', 'confirm', 'gate_warning');
    await talk.say('ana', 'proceed');
    await expect.poll(() => talk.toString(), PATIENT).toMatch(outcome);
  };
  return { world, talk, path, origin, worktree, amend };
}

const historyOf = (repository: string) => git(repository, 'log', '--branches', '-p');

test('deleted words reach neither an agent nor origin, even in the history', async () => {
  const { world, talk, path, origin, worktree, amend } = await withDeletion({ forge: { push: true } });
  const created = execFileSync(process.execPath, [MAIN, 'token', 'create', 'builder', '--json'], {
    cwd: temporaryFolder(),
    env: { PATH: process.env.PATH, REDIS_URL: world.redisUrl },
  });
  const agent = await connectAgent(world.services[0]?.url ?? '', JSON.parse(String(created)).token);
  onTestFinished(() => agent.client.close());
  await expect(
    agent.call('get_spec', { spec_id: basename(worktree).replace(/^.*?export-/, 'export-') }),
  ).rejects.toThrow('until it is amended');
  expect(historyOf(path)).toContain('quokka');
  await talk.say('ana', 'open a PR');
  expect(talk.text).toContain('Amend the spec first');
  expect(git(origin, 'branch', '--list', 'spec/*')).toBe('');

  await amend(/out of the branches' history.*stay in the repository's `.git` folder until git prunes/);
  await talk.say('ana', 'open a PR', 'pull_done');
  expect(historyOf(origin)).toContain('No PDF export');
  expect(historyOf(origin) + historyOf(path)).not.toContain('quokka');
  expect(git(worktree, 'status', '--porcelain')).toBe('');
}, 120_000);

test("a developer's commit is never rewritten, and the owner decides", async () => {
  let theirs = '';
  const { talk, path, origin, amend } = await withDeletion({ forge: { push: true } }, (_, worktree) => {
    writeFileSync(join(worktree, 'export.ts'), 'export {};\n');
    git(worktree, 'add', 'export.ts');
    git(worktree, 'commit', '-m', 'Start the export');
    theirs = git(worktree, 'rev-parse', 'HEAD');
  });
  await amend(/history of `create\/.+` still holds words/);
  expect(git(path, 'branch', '--contains', theirs)).toContain('create/');
  await talk.say('ana', 'open a PR');
  expect(git(origin, 'branch', '--list', 'spec/*')).toBe('');
  await talk.say('ana', 'allow pushing', 'notice');
  await talk.say('ana', 'open a PR', 'pull_done');
}, 120_000);

test('what origin has already is not forced out, and the thread is told', async () => {
  const { talk, origin, amend } = await withDeletion({ push: true });
  const branch = git(origin, 'branch', '--list', '--format=%(refname)', 'create/*');
  const before = git(origin, 'rev-parse', branch);
  await amend(/on origin still holds the words[^]*I pushed the amendment/);
  expect(git(origin, 'rev-list', branch)).toContain(before);
  expect(git(origin, 'grep', '-h', '', branch)).not.toContain('quokka');

  await talk.person('ben').command('CGENERAL', 'forget me');
  await expect
    .poll(() => talk.person('ben').ephemerals().map(textOf).join(), PATIENT)
    .toContain("haven't started");
}, 120_000);
