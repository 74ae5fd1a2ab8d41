import { isOwn } from './authors.js';
import type { SlackClient, Workspace } from './client.js';
import { isRefused, isTokenRefused, SlackFailure } from './errors.js';
import { z } from 'zod';
import { MESSAGE_EVENT_TYPE } from './keys.js';
import type { Page } from './render.js';

export interface Destination {
  channel: string;
  thread?: string;
}

/** Refusals that are about the channel or the installation. Nothing can be posted until a person mends them. */
const SHUT_OUT_CODES = [
  'is_archived',
  'not_in_channel',
  'channel_not_found',
  'restricted_action',
  'restricted_action_read_only_channel',
  'restricted_action_thread_locked',
  'restricted_action_thread_only_channel',
  'restricted_action_non_threadable_channel',
  'messages_tab_disabled',
  'ekm_access_denied',
  'team_access_not_granted',
  'access_denied',
  'no_permission',
  'missing_scope',
  'accesslimited',
  'not_allowed_token_type',
  'two_factor_setup_required',
];

export const isShutOut = (error: unknown): boolean =>
  isTokenRefused(error) || isRefused(error, ...SHUT_OUT_CODES);

export async function postPage(
  slack: SlackClient,
  { channel, thread }: Destination,
  page: Page,
): Promise<string> {
  const { ts } = await slack.call((web) => web.chat.postMessage({ channel, thread_ts: thread, ...page }));
  if (!ts) throw new SlackFailure('unclear', 'no_ts');
  return ts;
}

const ownSchema = z.object({
  ts: z.string(),
  user: z.string().optional(),
  bot_id: z.string().optional(),
  metadata: z.object({
    event_type: z.literal(MESSAGE_EVENT_TYPE),
    event_payload: z.object({ key: z.string() }),
  }),
});

/** The `ts` of the bot's first message with this key after `oldest`, in a thread or at the top of a channel. */
export async function findPost(
  slack: SlackClient,
  workspace: Workspace,
  { channel, thread, oldest }: Destination & { oldest?: string },
  key: string,
): Promise<string | undefined> {
  const found: string[] = [];
  let cursor: string | undefined;
  do {
    const query = { channel, oldest, cursor, limit: 200, include_all_metadata: true };
    const page = await slack.call<{ messages?: unknown[]; response_metadata?: { next_cursor?: string } }>(
      (web) =>
        thread === undefined
          ? web.conversations.history(query)
          : web.conversations.replies({ ...query, ts: thread }),
    );
    for (const message of page.messages ?? []) {
      const { data } = ownSchema.safeParse(message);
      // Any app can write any metadata.
      if (data && isOwn(data, workspace) && data.metadata.event_payload.key === key) found.push(data.ts);
    }
    cursor = page.response_metadata?.next_cursor;
  } while (cursor && found.length === 0);
  return found.sort()[0];
}

/** Answers a command or a click privately. */
export async function respond(slack: SlackClient, responseUrl: string, pages: Page[]): Promise<void> {
  for (const { text, blocks } of pages) {
    const body = { response_type: 'ephemeral', replace_original: false, text, blocks };
    await slack.postTo(responseUrl, JSON.stringify(body), 'application/json');
  }
}
