import type { SlackMessage } from '../../schemas/slack-payload.js';
import type { Posted } from '../../schemas/stored.js';
import { WORKING_NOTE } from '../../src/adapters/slack/keys.js';

/**
 * The bot's own posts that their events would have had deleted: second copies, and notes of work that were never
 * recorded. A restored conversation uses again the keys of what it posted after the backup, so an earlier post with
 * other words is no copy.
 */
export function leftovers(own: SlackMessage[], posted: Map<string, Posted>): { key: string; ts: string }[] {
  return own.flatMap(({ ts, text, metadata }) => {
    const key = metadata?.event_payload?.key;
    if (typeof key !== 'string') return [];
    const standing = posted.get(key);
    const isLeftOver = standing
      ? Number(ts) > Number(standing.ts) ||
        own.some((other) => other.ts === standing.ts && other.ts !== ts && other.text === text)
      : key.endsWith(WORKING_NOTE);
    return isLeftOver ? { key, ts } : [];
  });
}
