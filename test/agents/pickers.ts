import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { temporaryFolder } from '../support/repo.js';

const PICKER = fileURLToPath(new URL('picker.mjs', import.meta.url));

const agent = (slug: string, name: string, category: string, description: string, deprecated = false) => ({
  slug,
  name,
  category,
  description,
  deprecated,
});
export const REGISTRY = {
  '.monomind/registry.json': JSON.stringify({
    agents: [
      agent('db-tuner', 'Database Tuner', 'engineering', 'Speeds up slow SQL queries with indexes'),
      agent('mailer', 'Email Marketing Specialist', 'marketing', 'Plans subject lines for subscribers'),
      agent('coder', 'coder', 'core', 'Turns designs into TypeScript'),
      agent('reviewer', 'reviewer', 'core', 'Reads pull requests'),
      agent('old-dba', 'Old DBA', 'engineering', 'Speeds up slow SQL queries', true),
    ],
  }),
};
export const TASK = 'speed up a slow SQL query';

export const ranking = (...ids: string[]) => ({
  agents: { ranked: ids.map((id, index) => ({ id, category: 'any', score: 9 - index })) },
  skills: { ranked: [{ id: 'tdd', source: 'platform' }] },
});

export interface Behaviour {
  answer?: unknown;
  mode?: 'crash' | 'hang' | 'mute' | 'flood' | 'old';
}

/** A real process that answers as told. */
export function picker(behaviour: Behaviour) {
  const folder = temporaryFolder();
  const callFile = join(folder, 'call.json');
  writeFileSync(join(folder, 'behaviour.json'), JSON.stringify(behaviour));
  const call = () => JSON.parse(readFileSync(callFile, 'utf8'));
  return {
    mcp: { command: [process.execPath, PICKER, folder, 'mcp'] },
    /** Puts it in a folder as `monomind`, and gives the folder. */
    install(bin = temporaryFolder()) {
      mkdirSync(bin, { recursive: true });
      const script = `#!/bin/sh\nexec "${process.execPath}" "${PICKER}" "${folder}" "$@"\n`;
      writeFileSync(join(bin, 'monomind'), script, { mode: 0o755 });
      return bin;
    },
    wasCalled: () => existsSync(callFile),
    call,
    /** Of the picker and the child that it started, those that still run. */
    survivors: () => call().pids.filter(isRunning),
  };
}

function isRunning(pid: number) {
  if (!existsSync('/proc/self'))
    return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)]).stdout.toString());
  try {
    return !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
  } catch {
    return false;
  }
}
