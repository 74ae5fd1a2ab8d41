/** What the commands that work on stored data share. */
import type { Command } from 'commander';
import { loadSettings } from '../src/app/settings/load.js';
import { printable } from './printable.js';
import type { StoredData } from './store.js';

export async function withData<Result>(
  work: (data: StoredData) => Promise<Result>,
  options?: { mayCreate: boolean },
): Promise<Result> {
  const settings = await loadSettings(process.env, process.cwd());
  // Loaded late, so that the commands that need neither Slack nor Redis start quickly.
  const { withStoredData } = await import('./store.js');
  return withStoredData(settings, work, options);
}

export function print(command: Command, result: object, words: string): void {
  const { json } = command.optsWithGlobals<{ json?: boolean }>();
  console.log(json ? JSON.stringify({ ok: true, ...result }, null, 2) : printable([words]));
}
