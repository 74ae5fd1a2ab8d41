import type { PageMessage, Snapshot } from '../wire.js';
import type { Place } from './place.js';

/** The thread that the bot has just started for the reader, if any. One that only names them is someone else's. */
export function threadStartedForMe(before: Snapshot, now: Snapshot): Place | undefined {
  const bot = now.users.find((user) => user.isBot)?.id;
  const byBot = (message: PageMessage): boolean => message.user === bot && !message.ephemeral;
  const threadOf = (message: PageMessage): string => message.threadTs ?? message.ts;
  const joined = new Set(before.messages.filter(byBot).map(threadOf));

  const starterOf = (root: PageMessage): string | undefined => {
    // The bot opens a thread by naming who asked for it.
    if (root.user === bot) return /<@(\w+)>/.exec(JSON.stringify([root.blocks, root.text]))?.[1];
    const isDirect = now.channels.some(({ id, kind }) => id === root.channel && kind === 'direct');
    return isDirect || root.text.includes(`<@${bot}>`) ? root.user : undefined;
  };

  const started = new Set(now.messages.filter(byBot).map(threadOf));
  const root = now.messages.findLast(
    (message) => started.has(message.ts) && !joined.has(message.ts) && starterOf(message) === now.me,
  );
  return root && { channel: root.channel, thread: root.ts };
}
