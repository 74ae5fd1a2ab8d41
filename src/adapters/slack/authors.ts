import type { SlackMessage } from '../../../schemas/slack-payload.js';
import type { Workspace } from './client.js';

const WRITTEN_SUBTYPES = new Set([undefined, 'file_share', 'thread_broadcast']);
export const SLACKBOT = 'USLACKBOT';

export function isOwn(
  { user, bot_id }: Partial<Pick<SlackMessage, 'user' | 'bot_id'>>,
  { botUserId, botId }: Workspace,
): boolean {
  return user === botUserId || (bot_id !== undefined && bot_id === botId);
}

/**
 * Who wrote a message. Nothing for Slack's own, such as a join, or for a bot with no user. With a `bot_id` it may be
 * a bot's user, or a person who sent it through an app: only a look-up tells them apart.
 */
export function authorOf(message: SlackMessage, workspace: Workspace): string | undefined {
  const byUser = !isOwn(message, workspace) && message.user !== SLACKBOT;
  return byUser && WRITTEN_SUBTYPES.has(message.subtype) ? message.user : undefined;
}
