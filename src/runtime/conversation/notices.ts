import type { Attachment } from '../../../schemas/effect.js';
import type { Event } from '../../../schemas/event.js';
import type { Message, Part } from '../../../schemas/message.js';
import { link, md, mention, text, type Inline } from '../../adapters/slack/markup.js';

const error = (words: Inline, ...more: Part[]): Message => ({
  topic: 'error',
  parts: [text(words), ...more],
});

/** `event` is missing when it couldn't be read. `reason` is a `Refusal`'s message. */
export function eventSetAside(event: Event | undefined, url: string | undefined, reason?: string): Message {
  if (event?.type === 'start') {
    return error(
      reason ??
        "Something went wrong on my side, and I couldn't start this. I've set your request aside, where this bot's operator can retry it. Or try the command again.",
    );
  }
  let what: Inline = 'one step';
  if (event?.type === 'reply' || event?.type === 'edited')
    what = md`${mention(event.by.id)}'s ${link(url, 'message')}`;
  if (event?.type === 'click') what = md`${mention(event.by.id)}'s click`;
  const why = reason ?? 'Something went wrong on my side.';
  return error(
    md`I couldn't handle ${what}, and have set it aside. ${why} Everything else is kept, so carry on or try it again. This bot's operator can also retry it.`,
  );
}

export const stateUnreadable = (id: string): Message =>
  error(
    md`I can't read what I saved of this conversation, so it is on hold. Nothing was deleted, and I'm keeping new replies. Ask this bot's operator to look at \`${id}\`.`,
  );

export const messageRefused = (code: string): Message =>
  error(
    md`Slack refused the message I meant to post here (\`${code}\`). I've set it aside, where this bot's operator can retry it. Your answers are kept.`,
  );

export function rootRefused(code: string, botUserId: string, typed: string | undefined): Message {
  let why: Inline = md`Slack won't let me post here (\`${code}\`). Try another channel, or ask an admin.`;
  if (code === 'is_archived')
    why = "This channel is archived, so I can't post here. Try again in an open channel.";
  if (code === 'not_in_channel' || code === 'channel_not_found') {
    why = md`I can't post here. In a channel, invite me with /invite ${mention(botUserId)} and try again. I can't join other people's direct messages, so use a channel or message me instead.`;
  }
  return typed ? error(why, text('Here is what you typed:'), { kind: 'code', text: typed }) : error(why);
}

export const wasAway: Message = {
  topic: 'away',
  parts: [text("I was away for a while. I'm reading what I missed here now.")],
};

export const filesAsMessage = (files: Attachment[]): Message => ({
  topic: 'notice',
  parts: [
    text("Slack won't let me attach files here, so this is their text."),
    ...files.flatMap(({ name, content }): Part[] => [text(md`*${name}*`), { kind: 'code', text: content }]),
  ],
});
