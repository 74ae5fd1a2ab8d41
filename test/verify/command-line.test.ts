import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { freePort, hasGitea, startGitea, startGitHub } from '../support/forges.js';
import { faults, startVendor } from '../support/model.js';
import { git, makeRepo } from '../support/repo.js';
import { MAIN } from '../support/world.js';
import { commit, FOLDER, ID, specFile, write } from './shop.js';

const VITEST = resolve('test/fixtures/junit/vitest/junit.xml');

const run = (cwd: string, args: string[], env: Record<string, string> = {}) =>
  new Promise<{ code: unknown; stdout: string; stderr: string }>((done) => {
    const options = { cwd, env: { PATH: process.env.PATH, HOME: cwd, ...env } };
    execFile(process.execPath, [MAIN, 'verify', ...args], options, (error, stdout, stderr) =>
      done({ code: error?.code ?? 0, stdout, stderr }),
    );
  });

it('exits with 0 only once every criterion has passed, over several reports', async () => {
  const root = makeRepo(specFile());
  const report = (...ids: string[]) =>
    `<testsuite name="${ID}">${ids.map((id) => `<testcase name="${id}"/>`).join('')}</testsuite>`;
  write(root, { 'a.xml': report('AC-001', 'AC-002'), 'b.xml': report('AC-003', 'AC-004') });
  expect(await run(root, [FOLDER, '--junit', 'a.xml'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('2 of 4 criteria passed: 2 untested.'),
  });
  const { code, stdout } = await run(root, [FOLDER, '--junit', 'a.xml', 'b.xml', '--json']);
  expect([code, JSON.parse(stdout).ok]).toEqual([0, true]);
});

it.each([
  [['docs'], "isn't a spec's folder"],
  [[FOLDER, '--junit', 'gone.xml'], "gone.xml doesn't exist"],
  [[FOLDER, '--base', 'gone'], 'no branch or commit called gone'],
])('refuses %j', async (args, words) => {
  expect(await run(makeRepo(specFile()), args)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(words),
  });
});

it("shows a model's opinion whose lines are real, and lets it make no status", async () => {
  const root = makeRepo(specFile());
  git(root, 'switch', '-c', 'carts');
  commit(root, { 'src/cart.ts': 'export const DAYS = 30;\n', 'secrets.json': '{"key": "hunter2"}\n' });
  const vendor = await startVendor();
  const opinion = (id: string, view: string, lines: number[], note = 'So it reads.') => ({
    id,
    view,
    note,
    lines: lines.map((line) => ({ path: 'src/cart.ts', line })),
  });
  vendor.on('read_change', () => ({
    opinions: [
      opinion('AC-001', 'met', [1]),
      opinion('AC-002', 'met', [9]),
      opinion('AC-003', 'met', []),
      opinion('AC-004', 'met', [1], 'See src/made-up.ts:4.'),
      opinion('NG-001', 'kept', []),
    ],
  }));
  const ask = async () =>
    JSON.parse((await run(root, [FOLDER, '--base', 'main', '--json'], vendor.env)).stdout);
  expect(await ask()).toMatchObject({
    ok: false,
    criteria: Array.from({ length: 4 }, () => ({ status: 'untested' })),
    opinions: [{ id: 'AC-001' }, { id: 'NG-001' }],
    notes: [expect.stringContaining('Left out 3'), expect.stringContaining('secrets.json')],
  });
  expect(JSON.stringify(vendor.requests)).not.toContain('hunter2');

  vendor.on('read_change', () => faults.serverError);
  expect((await ask()).notes).toEqual([expect.stringContaining('There is no opinion')]);

  const { DISCOVER_MODEL_URL, ...withKey } = vendor.env;
  const asked = vendor.requests.length;
  writeFileSync(join(root, '.env'), `DISCOVER_MODEL_URL=${DISCOVER_MODEL_URL}\n`);
  expect((await run(root, [FOLDER, '--base', 'main'], withKey)).stderr).toContain("this folder's .env");
  expect(vendor.requests).toHaveLength(asked);
});

describe('--comment', () => {
  it.for([
    ['GitHub', startGitHub],
    ['Gitea', startGitea],
  ] as const)('keeps one comment on %s', async ([name, start], { skip }) => {
    skip(name === 'Gitea' && !hasGitea());
    const forge = await start();
    onTestFinished(forge.stop);
    const { access, asBen } = await forge.newRepository();
    // A pull request's comments are those of an issue.
    const { number } = await asBen('POST', '/issues', { title: 'Saved carts' });
    const env = { GITHUB_API_URL: access.apiUrl, GITHUB_REPOSITORY: access.repo, GITHUB_TOKEN: access.token };
    const root = makeRepo(specFile());
    await run(root, [FOLDER, '--comment', String(number)], env);
    await run(root, [FOLDER, '--comment', String(number), '--junit', VITEST], env);
    const comments = await asBen('GET', `/issues/${number}/comments`);
    expect(comments).toHaveLength(1);
    expect(comments[0].body).toContain(
      '| `AC-002` | **failed** | `A restored cart has all its items \\| ask @ben, closes #1` |',
    );
  });

  it('still prints the table when the forge is down', async () => {
    const url = `http://127.0.0.1:${await freePort()}`;
    const env = { GITHUB_API_URL: url, GITHUB_REPOSITORY: 'acme/shop', GITHUB_TOKEN: 'secret' };
    const { stdout, stderr } = await run(makeRepo(specFile()), [FOLDER, '--comment', '1'], env);
    expect(stdout).toContain('0 of 4 criteria passed');
    expect(stderr).toContain("The table isn't on pull request 1");
  });
});
