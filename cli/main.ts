#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { Refusal } from '../src/refusal.js';
import { registerAdopt } from './adopt.js';
import { registerAgents } from './agents.js';
import { registerAside } from './aside.js';
import { registerBackup } from './backup.js';
import { registerCheck } from './check.js';
import { registerDelete } from './delete.js';
import { registerDoctor } from './doctor.js';
import { registerErase } from './erase.js';
import { registerManifest } from './manifest.js';
import { registerMcp } from './mcp.js';
import { PACKAGE_ROOT } from './package-root.js';
import { registerProxy } from './proxy.js';
import { registerRank } from './rank.js';
import { registerSandbox } from './sandbox.js';
import { registerServe } from './serve.js';
import { registerStart } from './start.js';
import { registerToken } from './token.js';
import { registerTournament } from './tournament.js';
import { registerValidate } from './validate.js';
import { registerVerify } from './verify.js';

const EXIT_FAILED = 1;
const EXIT_USAGE = 2;

const { version }: { version: string } = createRequire(PACKAGE_ROOT)('./package.json');
const args = process.argv.slice(2);
const wantsJson = args.slice(0, args.includes('--') ? args.indexOf('--') : undefined).includes('--json');

// Commands made with `program.command()` inherit these settings. An action reports a failed check by setting
// `process.exitCode`, bad input by throwing a Refusal, and wrong usage with `command.error()`.
const program = new Command('discover-bot')
  .description('Take a team from an idea in Slack to an agreed, testable spec on a branch.')
  .version(version)
  .showHelpAfterError('Add --help to see the usage.')
  .exitOverride();

registerProxy(program);
registerStart(program);
registerServe(program);
registerSandbox(program);
registerManifest(program);
registerDoctor(program);
registerCheck(program);
registerVerify(program);
registerRank(program);
registerValidate(program);
registerTournament(program);
registerAgents(program);
registerAdopt(program);
registerBackup(program);
registerAside(program);
registerDelete(program);
registerErase(program);
registerToken(program);
registerMcp(program);

// A reader that has seen enough, such as `head`, closes the pipe.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = report(error);
}

function report(error: unknown): number {
  if (error instanceof CommanderError && error.exitCode === 0) return 0;
  const message = error instanceof Error ? error.message.replace(/^error: /, '') : String(error);
  if (wantsJson) console.log(JSON.stringify({ ok: false, error: message, errors: [message] }, null, 2));
  // Commander has already written its own message to stderr.
  if (error instanceof CommanderError) return EXIT_USAGE;
  console.error(error instanceof Refusal ? message : error);
  return EXIT_FAILED;
}
