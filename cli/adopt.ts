import { resolve } from 'node:path';
import type { Command } from 'commander';
import { handoffSchema } from '../schemas/handoff.js';
import { readJsonFile } from '../src/adapters/files/read.js';
import { adopt, type Adoption } from '../src/delivery/adopt.js';
import { loadDocsDir } from '../src/app/settings/load.js';

interface Flags {
  repo: string;
  base?: string;
  overwriteDocuments?: boolean;
  replaceStateFile?: boolean;
  json?: boolean;
}

const SOURCES = { created: 'new', local: 'already here', remote: 'from the remote' };

function describe({ branch, source, worktree, docsDir, keptDocuments, notes }: Adoption): string {
  return [
    `Branch     ${branch} (${SOURCES[source]})`,
    `Worktree   ${worktree}`,
    `Documents  ${docsDir}`,
    ...keptDocuments.map((path) => `Kept your edited ${path}. --overwrite-documents replaces it.`),
    ...notes,
  ].join('\n');
}

export function registerAdopt(program: Command): void {
  program
    .command('adopt')
    .description("Set up a finished spec's branch, worktree and documents in your own clone.")
    .argument('<handoff.json>', 'the file attached to the last message of the interview')
    .option('--repo <dir>', 'the clone', '.')
    .option('--base <commit>', "start the branch here instead of at the handoff's base commit")
    .option('--overwrite-documents', 'replace documents that you have edited')
    .option('--replace-state-file', "replace the repository's own state.json on the branch")
    .option('--json', 'print only JSON')
    .action(async (file: string, { repo, json, ...choices }: Flags) => {
      const handoff = await readJsonFile(handoffSchema, file);
      const docsRoot = await loadDocsDir(process.env, process.cwd());
      const adoption = await adopt(handoff, { cwd: resolve(repo), docsRoot, ...choices });
      console.log(json ? JSON.stringify({ ok: true, ...adoption }, null, 2) : describe(adoption));
    });
}
