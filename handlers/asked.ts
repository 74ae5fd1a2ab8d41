import type { ClickEvent, ReplyEvent } from '../schemas/event.js';
import type { Listing } from '../src/runtime/conversation/conversations.js';
import { Refusal } from '../src/refusal.js';
import { conversationOf } from '../src/adapters/slack/keys.js';
import { DIRECT_REPLY } from '../src/runtime/thread/match.js';
import { advance, type Services } from './services.js';

/** In place of a `ts`: the latest reply in these direct messages. */
export const LATEST = 'latest';

/** A question that was sent to someone in the direct message `key`, and is still open. */
interface OpenAsk {
  key: string;
  about: string;
  listing: Listing;
}

/** Only those from channels that the person can still see. */
export async function openAsks(
  { conversations, directory, workspace }: Services,
  user: string,
): Promise<OpenAsk[]> {
  const { waiting } = await conversations.involving(workspace.team, user);
  const asks = waiting.flatMap((listing) =>
    (listing.summary.asks ?? []).flatMap(({ user: asked, key, about }) =>
      asked === user && key ? [{ key, about, listing }] : [],
    ),
  );
  const sight = await Promise.all(asks.map(({ listing }) => directory.canSee(user, listing.channel)));
  // With no word from Slack, the message would be taken for a new idea. Throwing has it sent again.
  if (sight.includes(undefined)) throw new Error('Slack did not say who can see a channel.');
  return asks.filter((_, index) => sight[index]);
}

/** Refuses someone who acts from `from` on a conversation in another channel, unless they can see that one. */
export async function requireSight(
  services: Services,
  conversation: string,
  user: string,
  from: string,
): Promise<void> {
  if (!from.startsWith('D')) return;
  const channel = await services.conversations.channelOf(conversation);
  if (channel === undefined || channel === from) return;
  const canSee = await services.directory.canSee(user, channel);
  if (canSee) return;
  throw new Refusal(
    canSee === false
      ? "That question is from a channel that you can't see now, so I can't take your answer. Ask to be added to it."
      : "Slack didn't tell me whether you can see that question's channel, so nothing changed. Try again in a minute.",
  );
}

/**
 * Takes a reply in the direct messages `from` to the conversation that sent the message `key`. It goes as a
 * click, so that words like "cancel" can't act on a thread in which they weren't typed. False for a duplicate.
 */
export async function storeDirectReply(
  services: Services,
  { key, from }: { key: string; from: string },
  { atMs, by, text, ts }: ReplyEvent,
  dedupeKey: string,
): Promise<boolean> {
  const conversation = conversationOf(key) ?? '';
  await requireSight(services, conversation, by.id, from);
  const values = { answer: text, directTs: ts };
  const click: ClickEvent = { type: 'click', atMs, by, key, button: DIRECT_REPLY, values };
  if (!(await services.conversations.append(conversation, click, dedupeKey))) return false;
  advance(services, conversation);
  await Promise.all([ts, LATEST].map((name) => services.conversations.noteDirect(from, name, key)));
  return true;
}
