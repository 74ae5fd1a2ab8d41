import { repliesPageSchema, type SlackMessage } from '../../../schemas/slack-payload.js';
import type { SlackClient } from './client.js';
import type { Destination } from './messages.js';

/** Slack gives 15 at most to an app that is distributed outside its Marketplace, whatever is asked for. */
const PAGE_SIZE = 500;

export interface Range extends Destination {
  /** Both bounds are included. */
  oldest: string;
  latest?: string;
}

export interface HistoryPage {
  messages: SlackMessage[];
  cursor: string | undefined;
}

/** One page of a thread, whose root leads it whatever the range, or of the top of a channel. */
export async function readPage(
  slack: SlackClient,
  { thread, ...range }: Range,
  cursor?: string,
): Promise<HistoryPage> {
  const query = { ...range, cursor, inclusive: true, limit: PAGE_SIZE, include_all_metadata: true };
  const page = repliesPageSchema.parse(
    await slack.call<unknown>((web) =>
      thread === undefined
        ? web.conversations.history(query)
        : web.conversations.replies({ ...query, ts: thread }),
    ),
  );
  return { messages: page.messages, cursor: page.response_metadata?.next_cursor || undefined };
}
