import type { Command } from 'commander';
import { Refusal } from '../src/refusal.js';
import { counted } from '../src/text/phrases.js';
import { print, withData } from './data.js';

const USER_ID = /^[UW][A-Z0-9]{2,}$/;

export function registerErase(program: Command): void {
  const command = program
    .command('erase')
    .description("Erase one person's words from every conversation, for good")
    .argument('<user>', 'their member id in Slack, such as U012AB3CD')
    .option('--json', 'print only JSON')
    .action(async (user: string) => {
      if (!USER_ID.test(user))
        throw new Refusal(
          "Give a member id, such as U012AB3CD. Slack has it under Copy member ID in a profile's menu.",
        );
      const conversations = await withData((data) => data.eraseWordsOf(user));
      const words =
        conversations.length === 0
          ? `No conversation knows ${user}.`
          : `Asked ${counted(conversations.length, 'conversation')} to erase the words of ${user}. The service does so now, or when it next starts.\nTheir own Slack messages, saved documents, git's history, pull requests, tickets and backups stay.`;
      print(command, { user, conversations }, words);
    });
}
