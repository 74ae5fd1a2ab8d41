import type { Command } from 'commander';
import { conversationIdSchema } from '../schemas/backup.js';
import type { AsideItem, AsideListing } from '../src/runtime/backup/aside.js';
import type { Tally } from '../src/runtime/backup/backup.js';
import { Refusal } from '../src/refusal.js';
import { loadSettings } from '../src/app/settings/load.js';
import { counted } from '../src/text/phrases.js';
import { printable } from './printable.js';
import type { StoredData } from './store.js';

/** A link to a message ends in its `ts` without the point. One to a reply names its thread as well. */
const THREAD_LINK = /\/archives\/(\w+)\/p(\d+)(\d{6})(?:.*[?&]thread_ts=([\d.]+))?/;
const USER_ID = /^[UW][A-Z0-9]{2,}$/;

export async function withData<Result>(
  work: (data: StoredData) => Promise<Result>,
  mayCreate = false,
): Promise<Result> {
  const settings = await loadSettings(process.env, process.cwd());
  // Loaded late, so that the commands that need neither Slack nor Redis start quickly.
  const { withStoredData } = await import('./store.js');
  return withStoredData(settings, work, { mayCreate });
}

export function print(command: Command, result: object, words: string): void {
  const { json } = command.optsWithGlobals<{ json?: boolean }>();
  console.log(json ? JSON.stringify({ ok: true, ...result }, null, 2) : printable([words]));
}

const describeTally = ({ conversations, jobs, keys }: Tally): string =>
  `${counted(conversations, 'conversation')}, ${counted(jobs, 'unfinished job')} and ${counted(keys, 'other key')}`;

const describeAside = ({ id, at, kind, type, reason, link }: AsideListing): string =>
  `${id}  ${at.slice(0, 19)}Z  ${kind} (${type})  ${reason}  ${link ?? 'no thread'}`;

/** `id` names an item or a whole conversation. Without it, every item is meant. Gives the ids of those done. */
function settle(id: string | undefined, act: (item: AsideItem) => Promise<boolean>): Promise<string[]> {
  return withData(async (data) => {
    const done: string[] = [];
    for (const item of await data.aside()) {
      const isMeant = id === undefined || id === item.listing.id || id === item.listing.conversation;
      if (isMeant && (await act(item))) done.push(item.listing.id);
    }
    if (id !== undefined && done.length === 0)
      throw new Refusal(
        printable([`Nothing is set aside under ${id}. \`discover-bot aside\` lists what is.`]),
      );
    return done;
  });
}

function registerAside(program: Command): void {
  const aside = program
    .command('aside')
    .description('List what was set aside and the conversations that are stalled, retry them or drop them')
    .option('--json', 'print only JSON')
    .action(async () => {
      const items = (await withData((data) => data.aside())).map(({ listing }) => listing);
      print(aside, { items }, items.map(describeAside).join('\n') || 'Nothing is set aside.');
    });
  const retry = aside
    .command('retry')
    .description('Put items back, for the service to take up')
    .argument('[id]', 'an item, or a conversation for all of its items')
    .option('--all', 'every item')
    .action(async (id: string | undefined, { all = false }: { all?: boolean }) => {
      if (all === (id !== undefined)) retry.error('error: give either an id or --all');
      const retried = await settle(id, (item) => item.retry());
      const next = retried.length > 0 ? ' What fails again is set aside again.' : '';
      print(retry, { retried }, `Put ${counted(retried.length, 'item')} back.${next}`);
    });
  const drop = aside
    .command('drop')
    .description('Delete items for good. A stalled conversation is kept, and only leaves the list')
    .argument('<id>', 'an item, or a conversation for all of its items')
    .action(async (id: string) => {
      const dropped = await settle(id, (item) => item.drop());
      print(drop, { dropped }, `Dropped ${counted(dropped.length, 'item')}.`);
    });
}

async function erase(data: StoredData, given: string): Promise<string> {
  const [, channel, seconds, decimals, thread = `${seconds}.${decimals}`] = THREAD_LINK.exec(given) ?? [];
  if (!channel && !conversationIdSchema.safeParse(given).success)
    throw new Refusal("Give a conversation's id, which is 16 hex digits, or a link to its thread in Slack.");
  const id = channel ? await data.find(channel, thread) : given;
  if (id !== undefined && (await data.erase(id))) return id;
  throw new Refusal('No such conversation is stored.');
}

function registerErase(program: Command): void {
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

export function registerData(program: Command): void {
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
      const tally = await withData((data) => data.restore(file, { replace }), true);
      print(restore, tally, `Restored ${describeTally(tally)}. Start the service to carry on.`);
    });
  registerAside(program);
  const remove = program
    .command('delete')
    .description("Delete a conversation's stored data for good")
    .argument('<id>', "the conversation's id, or a link to its thread")
    .option('--json', 'print only JSON')
    .action(async (given: string) => {
      const id = await withData((data) => erase(data, given));
      print(remove, { deleted: id }, `Deleted ${id}. Its Slack messages, branch and documents stay.`);
    });
  registerErase(program);
}
