import { execFile } from 'node:child_process';
import type { Check } from '../../src/app/doctor/check.js';
import { temporaryFolder } from './repo.js';
import { MAIN } from './service.js';

type Env = Record<string, string | undefined>;

/** Runs the built command to its end without blocking, so that servers in this process can answer it. */
export function runCommand(args: string[], env: Env, cwd = temporaryFolder()) {
  const own = { PATH: process.env.PATH, HOME: cwd, PORT: '0', DISCOVER_SEARCH_MODEL: 'off' };
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    execFile(
      process.execPath,
      [MAIN, ...args],
      { cwd, env: { ...own, ...env }, timeout: 50_000 },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** Each of doctor's checks by its name, as `ok: Valid.` */
export async function runDoctor(env: Env, cwd?: string): Promise<Record<string, string>> {
  const { checks }: { checks: Check[] } = JSON.parse(
    (await runCommand(['doctor', '--json'], env, cwd)).stdout,
  );
  return Object.fromEntries(checks.map(({ name, status, detail }) => [name, `${status}: ${detail}`]));
}
