import type { PageMessage, Snapshot } from '../wire.js';
import type { Place } from './place.js';

/**
 * The thread that the bot has just started for the reader, if any: a new root that names them, or its first
 * reply under a root that is theirs or that follows something they did.
 */
export function threadStartedForMe(before: Snapshot, now: Snapshot, justActed: boolean): Place | undefined {
  const bot = now.users.find((user) => user.isBot)?.id;
  const byBot = (message: PageMessage): boolean => message.user === bot && !message.ephemeral;
  const known = new Set(before.messages.map((message) => message.ts));
  const answered = new Set(before.messages.filter(byBot).map((message) => message.threadTs));
  const namesMe = (message: PageMessage): boolean =>
    JSON.stringify([message.text, message.blocks]).includes(`<@${now.me}>`);

  const opener = now.messages.findLast((message) => {
    if (!byBot(message) || known.has(message.ts)) return false;
    if (!message.threadTs) return justActed && namesMe(message);
    const root = now.messages.find((each) => each.ts === message.threadTs);
    return root && !answered.has(root.ts) && (root.user === now.me || namesMe(root) || justActed);
  });
  return opener && { channel: opener.channel, thread: opener.threadTs ?? opener.ts };
}
