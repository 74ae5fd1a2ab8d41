import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'check-'));
afterAll(() => rmSync(folder, { recursive: true }));

const run = (...args: string[]) =>
  spawnSync(process.execPath, ['dist/cli/main.js', ...args], { encoding: 'utf8' });

it("passes a folder with warnings, its ADR's among them, and offers a rewrite", () => {
  copyFileSync('test/gate/sample-prd.md', join(folder, 'PRD.md'));
  writeFileSync(join(folder, 'adr.md'), '## Decision\nUse CSV.');
  const { status, stdout } = run('check', folder);
  expect(status).toBe(0);
  expect(stdout).toContain('Try: Export responds in under ___ ms');
  expect(stdout).toContain("The ADR's decision gives no reason.");
});

it('exits 1 when the gate fails', () => {
  writeFileSync(join(folder, 'idea.md'), '# An idea');
  const { status, stdout } = run('check', join(folder, 'idea.md'), '--json');
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: false,
    failures: [{ code: 'no_metric' }, { code: 'no_non_goal' }],
  });
});

it.each([
  [[join(folder, 'missing.md')], 1, "doesn't exist"],
  [[], 2, 'missing required argument'],
])('prints the error for %j as JSON', (args, code, message) => {
  const { status, stdout } = run('check', ...args, '--json');
  expect(status).toBe(code);
  expect(JSON.parse(stdout)).toMatchObject({ ok: false, error: expect.stringContaining(message) });
});

it('prints its version', () => {
  expect(run('--version')).toMatchObject({ status: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/) });
});
