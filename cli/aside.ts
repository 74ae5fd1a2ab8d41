import type { Command } from 'commander';
import { Refusal } from '../src/refusal.js';
import type { AsideItem, AsideListing } from '../src/runtime/backup/aside.js';
import { counted } from '../src/text/phrases.js';
import { print, withData } from './data.js';
import { printable } from './printable.js';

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

export function registerAside(program: Command): void {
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
