import type { Command } from 'commander';
import { conversationIdSchema } from '../schemas/backup.js';
import { Refusal } from '../src/refusal.js';
import { print, withData } from './data.js';
import type { StoredData } from './store.js';

/** A link to a message ends in its `ts` without the point. One to a reply names its thread as well. */
const THREAD_LINK = /\/archives\/(\w+)\/p(\d+)(\d{6})(?:.*[?&]thread_ts=([\d.]+))?/;

async function deleteConversation(data: StoredData, given: string): Promise<string> {
  const [, channel, seconds, decimals, thread = `${seconds}.${decimals}`] = THREAD_LINK.exec(given) ?? [];
  if (!channel && !conversationIdSchema.safeParse(given).success)
    throw new Refusal("Give a conversation's id, which is 16 hex digits, or a link to its thread in Slack.");
  const id = channel ? await data.find(channel, thread) : given;
  if (id !== undefined && (await data.erase(id))) return id;
  throw new Refusal('No such conversation is stored.');
}

export function registerDelete(program: Command): void {
  const command = program
    .command('delete')
    .description("Delete a conversation's stored data for good")
    .argument('<id>', "the conversation's id, or a link to its thread")
    .option('--json', 'print only JSON')
    .action(async (given: string) => {
      const id = await withData((data) => deleteConversation(data, given));
      print(command, { deleted: id }, `Deleted ${id}. Its Slack messages, branch and documents stay.`);
    });
}
