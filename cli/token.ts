import type { Command } from 'commander';
import { loadSettings } from '../src/app/settings/load.js';
import { print, withData } from './data.js';
import { printable } from './printable.js';

/** Only a warning, since the service may have other settings than this shell. */
async function warnOfUnknown(repos: string[]): Promise<void> {
  const { repositories } = await loadSettings(process.env, process.cwd());
  const known = repositories.map(({ name }) => name.toLowerCase());
  for (const repo of repos.filter((name) => !known.includes(name.toLowerCase())))
    console.error(printable([`The settings here have no repository named ${repo}, so check its spelling.`]));
}

export function registerToken(program: Command): void {
  const token = program.command('token').description("Create, list and revoke coding agents' tokens");
  const create = token
    .command('create')
    .description('Make a token, and print it once')
    .argument('<name>', 'what the team sees above its questions')
    .option(
      '--repo <name>',
      'reach only this repository; may be repeated (default: all)',
      (name, names: string[] | undefined) => [...(names ?? []), name],
    )
    .option('--json', 'print only JSON')
    .action(async (name: string, { repo: repos = [] }: { repo?: string[] }) => {
      await warnOfUnknown(repos);
      const secret = await withData(({ tokens }) => tokens.create(name, repos), { mayCreate: true });
      print(create, { token: secret, name, repos }, secret);
      console.error("Keep it now: it isn't shown again. docs/coding-agents.md says how to connect.");
    });
  const list = token
    .command('list')
    .description('List the tokens by name')
    .option('--json', 'print only JSON')
    .action(async () => {
      const tokens = (await withData((data) => data.tokens.list())).map(({ name, repos, created }) => ({
        name,
        repos,
        created,
      }));
      const lines = tokens.map(
        ({ name, repos, created }) =>
          `${name}  ${created.slice(0, 10)}  ${repos.join(', ') || 'all repositories'}`,
      );
      print(list, { tokens }, lines.join('\n') || 'There are no tokens.');
    });
  const revoke = token
    .command('revoke')
    .description('End a token at once')
    .argument('<name>', "the token's name")
    .option('--json', 'print only JSON')
    .action(async (name: string) => {
      await withData(({ tokens }) => tokens.revoke(name));
      print(revoke, { revoked: name }, `Revoked ${name}.`);
    });
}
