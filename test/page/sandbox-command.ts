import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, onTestFinished } from 'vitest';
import { temporaryFolder } from '../support/repo.js';
import { MAIN } from '../support/service.js';

/** No tokens and no Redis, with all data in `home`. */
export function sandboxEnvironment(home: string, repo: string): NodeJS.ProcessEnv {
  return {
    PATH: process.env.PATH,
    HOME: home,
    PORT: '0',
    DISCOVER_DATA_DIR: home,
    DISCOVER_REPO: repo,
    DISCOVER_SEARCH_MODEL: 'off',
  };
}

/** Runs `discover-bot sandbox` until it is stopped or the test ends. */
export async function spawnSandbox(env: NodeJS.ProcessEnv, ...flags: string[]) {
  const child = spawn(process.execPath, [MAIN, 'sandbox', ...flags], {
    cwd: env.HOME,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exit = once(child, 'exit');
  const stop = async (signal: 'SIGINT' | 'SIGKILL') => {
    child.kill(signal);
    expect(await exit).toEqual(signal === 'SIGINT' ? [0, null] : [null, signal]);
  };
  onTestFinished(() => (child.killed ? undefined : stop('SIGINT')));
  for await (const line of createInterface(child.stdout)) {
    const url = /Open +(http:\S+)/.exec(line)?.[1];
    if (url) return { url, stop };
  }
  throw new Error('The sandbox ended before it printed its address.');
}

/** Runs a new sandbox, and gives the address that it prints. */
export async function startSandboxCommand(repo: string, env: Record<string, string> = {}): Promise<string> {
  return (await spawnSandbox({ ...sandboxEnvironment(temporaryFolder(), repo), ...env })).url;
}
