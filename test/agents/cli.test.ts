import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { makeRepo, temporaryFolder } from '../support/repo.js';
import { MAIN } from '../support/service.js';
import { picker, ranking, REGISTRY, TASK } from './pickers.js';

const env = { PATH: '/usr/bin:/bin' };
const run = (cwd: string, ...args: string[]) =>
  spawnSync(process.execPath, [MAIN, 'agents', ...args], { cwd, env, encoding: 'utf8' });

describe('discover-bot agents', () => {
  it("ranks the example shop's agents", () => {
    const { status, stdout } = run(
      temporaryFolder(),
      TASK,
      '--repo',
      resolve('examples/web-shop'),
      '--top',
      '1',
      '--json',
    );
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      source: 'registry',
      confident: true,
      agents: [{ name: 'Database Tuner', slug: 'database-tuner', category: 'engineering' }],
    });
  });

  it("uses the config's sources for that folder, and for no other", () => {
    const [cwd, path] = [temporaryFolder(), makeRepo(REGISTRY)];
    const agents = { mcp: picker({ answer: ranking('coder') }).mcp, timeoutMs: 25_000 };
    writeFileSync(
      join(cwd, 'discover.config.json'),
      JSON.stringify({ repositories: [{ name: 'shop', path, agents }] }),
    );
    expect(run(cwd, TASK, '--repo', path).stdout).toBe('From the MCP server:\n1. coder (core)\n');
    expect(run(cwd, TASK, '--repo', makeRepo(REGISTRY)).stdout).toContain('1. Database Tuner');
  });

  it.each([
    [[' '], 2, 'task is empty'],
    [[TASK, '--top', '0'], 2, 'whole number'],
    [[TASK, '--repo', 'absent'], 1, "absent isn't a folder"],
  ])('refuses %j', (args, code, cause) => {
    expect(run(temporaryFolder(), ...args)).toMatchObject({
      status: code,
      stderr: expect.stringContaining(cause),
    });
  });

  it('leaves no source running after Ctrl-C', async () => {
    const program = picker({ mode: 'hang' });
    const PATH = `${program.install()}:${env.PATH}`;
    const command = spawn(process.execPath, [MAIN, 'agents', TASK], {
      cwd: makeRepo(REGISTRY),
      env: { PATH },
    });
    await expect.poll(program.wasCalled, { timeout: 25_000 }).toBe(true);
    command.kill('SIGINT');
    expect(await once(command, 'exit')).toEqual([130, null]);
    await expect.poll(program.survivors).toEqual([]);
  });
});
