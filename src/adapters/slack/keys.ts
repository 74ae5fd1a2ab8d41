/** The `event_type` in the metadata of every message that the bot posts. */
export const MESSAGE_EVENT_TYPE = 'discover_message';

/** Ends the key of a note that stands in for the status indicator. */
export const WORKING_NOTE = '.working';

/** The conversation that a message's key names. Nothing for a key of any other shape. */
export function conversationOf(key: string): string | undefined {
  return /^([0-9a-f]{16})\./.exec(key)?.[1];
}

/** A message too long for Slack goes out as pages. The first keeps the message's key. */
export function pageKey(key: string, page: number): string {
  return page === 0 ? key : `${key}~${page}`;
}

/** Recorded beside `key` when the message at `ts` is an error that stands in for the one that Slack refused. */
export function standInKey(key: string, ts: string): string {
  return `${key}.refused.${ts}`;
}
