import { messageShortcutSchema } from '../schemas/slack-payload.js';
import { refusal } from '../src/app/commands/answers.js';
import { conversationIdFor } from '../src/runtime/conversation/ids.js';
import { Refusal } from '../src/refusal.js';
import { SlackFailure } from '../src/adapters/slack/errors.js';
import { advance, type Services } from './services.js';
import { explain, respond } from './private-answers.js';

/** "Start a spec from this", in a message's menu: the same as `@discover spec` in that message's thread. */
export async function onShortcut(
  services: Services,
  payload: unknown,
  ack: () => Promise<void>,
): Promise<void> {
  const {
    user,
    channel,
    message,
    trigger_id,
    response_url: responseUrl,
  } = messageShortcutSchema.parse(payload);
  const dedupeKey = `shortcut:${services.workspace.team}:${trigger_id}`;
  const id = conversationIdFor(dedupeKey);
  const source = { thread: message.thread_ts ?? message.ts, files: [] };
  try {
    await joinIfAbsent(services, user.id, channel.id);
    const request = { id, dedupeKey, user: user.id, channel: channel.id, source, responseUrl };
    const answer = await services.commands.runText('spec', request);
    if (answer.kind === 'started') advance(services, answer.conversation);
  } catch (error) {
    respond(services, responseUrl, refusal(explain(services, error)), id);
  }
  await ack();
}

/** Shortcuts also arrive from public channels that the bot isn't in, where it can neither read nor post. */
async function joinIfAbsent({ directory, slack }: Services, user: string, channel: string): Promise<void> {
  const [by, place] = await Promise.all([directory.verified(user), directory.channel(channel)]);
  if (!place?.absent || by?.access !== 'member') return;
  try {
    await slack.call((web) => web.conversations.join({ channel }));
  } catch (error) {
    if (!(error instanceof SlackFailure)) throw error;
    throw new Refusal(
      `I couldn't join this channel (${error.code}). Type /invite @discover, then try again.`,
    );
  }
}
