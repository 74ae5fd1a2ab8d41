import type { Command } from 'commander';
import { BOT_SCOPES, OPTIONAL_SCOPES } from '../handlers/manifest.js';
import type { Check } from '../src/app/doctor/check.js';
import { printable } from './printable.js';

export function registerDoctor(program: Command): void {
  program
    .command('doctor')
    .description('Check the settings, Slack, git, Redis, the folders, the repositories and the model')
    .option('--json', 'print only JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const { examine } = await import('../src/app/doctor/examine.js');
      const checks = await examine(process.env, process.cwd(), BOT_SCOPES, OPTIONAL_SCOPES);
      const ok = checks.every(({ status }) => status !== 'fail');
      console.log(json ? JSON.stringify({ ok, checks }, null, 2) : printable(describe(checks)));
      if (!ok) process.exitCode = 1;
    });
}

function describe(checks: Check[]): string[] {
  const width = Math.max(...checks.map(({ name }) => name.length));
  return checks.map(({ status, name, detail }) => {
    const label = status === 'fail' || status === 'warn' ? status.toUpperCase() : status;
    return `${label.padEnd(4)}  ${name.padEnd(width)}  ${detail}`;
  });
}
