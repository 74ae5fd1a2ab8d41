import { setFlagsFromString } from 'node:v8';
import { Option, type Command } from 'commander';
import type { Settings } from '../schemas/settings.js';
import { loadSettings } from '../src/app/settings/load.js';
import type { Role } from './service.js';
import { runUntilSignal } from './signals.js';

const ROLES: Role[] = ['all', 'bot', 'worker'];

export function registerServe(program: Command): void {
  program
    .command('serve')
    .description('Run the service, connected to Slack')
    .addOption(
      new Option('--role <role>', 'take Slack traffic, run jobs, or both').choices(ROLES).default('all'),
    )
    .action(async ({ role }: { role: Role }) => serve(await loadSettings(process.env, process.cwd()), role));
}

export function serve(settings: Settings, role: Role): Promise<void> {
  // On a host with much memory, V8 lets the heap grow to four times what is live before it collects.
  setFlagsFromString('--heap-growing-percent=40');
  return runUntilSignal(async () => {
    // Loading would grow V8's young generation to its full 32 MB, which an idle process never gives back.
    setFlagsFromString('--semi-space-growth-factor=1');
    // Loaded late, so that the commands that need neither Slack nor Redis start quickly.
    const { startService } = await import('./service.js');
    setFlagsFromString('--semi-space-growth-factor=2');
    return startService(settings, { role });
  });
}
