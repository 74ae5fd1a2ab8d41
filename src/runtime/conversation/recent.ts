import { LRUCache } from 'lru-cache';
import type { Posted } from '../../../schemas/stored.js';
import type { StateFields } from './state-fields.js';

const MAX_CONVERSATIONS = 200;
/** Of stored JSON. The state that it stands for takes about three times that. */
const MAX_CHARS = 8_000_000;
/** Also how long deleted words can lie here unused, if this process misses the news. */
const KEPT_MS = 5 * 60_000;

/** The parts of a conversation's hash that grow with it, as a turn of this process left them. */
export interface Recent {
  /** The turn's lease and its last revision. Redis says whether anything has changed since. */
  proof: string;
  state: StateFields;
  /** What `state` holds, once the flow's schema has passed it. */
  parsed: unknown;
  posted: Map<string, Posted>;
}

export type RecentConversations = LRUCache<string, Recent>;

function sizeOf({ state }: Recent): number {
  let chars = 1;
  for (const text of state.values()) chars += text.length;
  return chars;
}

/** Spares a conversation's next turn from reading and parsing all of it again. */
export const recentConversations = (): RecentConversations =>
  new LRUCache({
    max: MAX_CONVERSATIONS,
    maxSize: MAX_CHARS,
    sizeCalculation: sizeOf,
    ttl: KEPT_MS,
    ttlAutopurge: true,
  });
