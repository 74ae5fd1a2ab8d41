import type { Command } from 'commander';
import type { Tally } from '../src/runtime/backup/backup.js';
import { counted } from '../src/text/phrases.js';
import { print, withData } from './data.js';

const describeTally = ({ conversations, jobs, keys }: Tally): string =>
  `${counted(conversations, 'conversation')}, ${counted(jobs, 'unfinished job')} and ${counted(keys, 'other key')}`;

export function registerBackup(program: Command): void {
  const backup = program
    .command('backup')
    .description('Write all stored state to a file. The service may keep running')
    .argument('<file>', 'the JSON Lines file to write')
    .option('--json', 'print only JSON')
    .action(async (file: string) => {
      const tally = await withData((data) => data.backUp(file));
      print(backup, { file, ...tally }, `Wrote ${describeTally(tally)} to ${file}.`);
    });
  const restore = program
    .command('restore')
    .description('Check a backup and load it. Stop the service first')
    .argument('<file>', 'a file that `backup` wrote')
    .option('--replace', 'first delete all that the bot has stored in this Redis')
    .option('--json', 'print only JSON')
    .action(async (file: string, { replace }: { replace?: boolean }) => {
      const tally = await withData((data) => data.restore(file, { replace }), { mayCreate: true });
      print(restore, tally, `Restored ${describeTally(tally)}. Start the service to carry on.`);
    });
}
