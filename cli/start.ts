import type { Command } from 'commander';
import { loadSettings } from '../src/app/settings/load.js';
import { runSandbox, type SandboxFlags } from './sandbox.js';
import { serve } from './serve.js';

export function registerStart(program: Command): void {
  program
    .command('start')
    .description('Run the service if Slack tokens are set, and else the sandbox')
    .option('--fresh', "forget the sandbox's threads, pull requests and tickets")
    .action(async (flags: SandboxFlags, command: Command) => {
      const settings = await loadSettings(process.env, process.cwd());
      const { botToken, appToken, signingSecret } = settings.slack;
      // Someone who has set only one of these means to reach Slack, and is told which is missing.
      if (!(botToken || appToken || signingSecret)) return runSandbox(settings, flags);
      if (flags.fresh)
        command.error(
          '--fresh is for the sandbox, but Slack tokens are set. Use `discover-bot sandbox --fresh`.',
        );
      return serve(settings, 'all');
    });
}
