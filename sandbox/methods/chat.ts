import { z } from 'zod';
import { checkContent } from '../block-kit/surfaces.js';
import { onWire, previewLink, publish, retract, revise } from '../events.js';
import { isJson } from '../json.js';
import type { Draft } from '../messages.js';
import type { Json, Message } from '../model.js';
import { BrokenRule, parseOrRefuse, Refused } from '../refused.js';
import { broadcastsIn, firstLinkIn } from '../text.js';
import { APP } from '../workspace.js';
import type { ReplyTarget, World } from '../world.js';
import { flagArg, idArg, method, tsArg, type Method } from './method.js';

export const FROM_BOT = { user: APP.userId, bot_id: APP.botId, app_id: APP.id } as const;

export function notePings(world: World, message: Message, linkNames = false): void {
  for (const mention of broadcastsIn(message, linkNames)) {
    const users = [...world.workspace.channel(message.channel).members].filter((id) => id !== APP.userId);
    world.pings.push({ channel: message.channel, ts: message.ts, mention, users });
  }
}

export function threadOf(world: World, channel: string, ts: string | undefined): Pick<Message, 'thread_ts'> {
  if (!ts) return {};
  const root = world.messages.rootOf(channel, ts);
  if (!root) throw new Refused('thread_not_found');
  return { thread_ts: root.ts };
}

function find(world: World, channel: string, ts: string): Message {
  const message = world.messages.getShared(channel, ts);
  if (!message) throw new Refused('message_not_found');
  return message;
}

function findOwn(world: World, channel: string, ts: string, code: string): Message {
  const message = find(world, world.workspace.writableChannel(channel).id, ts);
  if (message.subtype === 'tombstone') throw new Refused('message_not_found');
  if (message.user !== APP.userId) throw new BrokenRule(code, "ts: is somebody else's message");
  return message;
}

/** Slack takes a private note for a thread that has no replies, and shows it to nobody. Gives its `ts`. */
function showPrivately({ messages, workspace }: World, draft: Draft): string {
  const isHidden = draft.thread_ts && messages.repliesTo(draft.channel, draft.thread_ts).length === 0;
  return isHidden ? workspace.nextTs() : messages.add(draft).ts;
}

const responseSchema = z.object({
  response_type: z.enum(['ephemeral', 'in_channel']).optional(),
  replace_original: flagArg,
  delete_original: flagArg,
  thread_ts: tsArg.optional(),
});

/** A post to a `response_url`. After a click it replaces the clicked message unless told not to. */
export function respond(world: World, { user, channel, sourceTs }: ReplyTarget, body: Json): void {
  const how = parseOrRefuse(responseSchema, body, 'invalid_arguments');
  const source = sourceTs ? world.messages.get(channel, sourceTs) : undefined;
  if (how.delete_original) {
    if (source?.visibleTo) world.messages.remove(source);
    else if (source) void retract(world, source);
    return;
  }
  const content = checkContent(body);
  if (source && how.replace_original !== false) {
    const replaced = { ...source, blocks: undefined, ...content };
    if (source.visibleTo) world.messages.replace(replaced);
    else notePings(world, revise(world, source, replaced).message);
    return;
  }
  const draft = { ...FROM_BOT, ...content, channel, ...threadOf(world, channel, how.thread_ts) };
  if (how.response_type === 'in_channel') notePings(world, publish(world, draft).message);
  else showPrivately(world, { ...draft, visibleTo: user });
}

/** A command's acknowledgement may carry a message. */
export function respondInAck(world: World, target: ReplyTarget, body: unknown): void {
  if (typeof body === 'string') respond(world, target, { text: body });
  else if (isJson(body) && (body.text || body.blocks)) respond(world, target, body);
}

const linkArgs = { link_names: flagArg, parse: z.enum(['none', 'full']).optional() };

export const chatMethods: Record<string, Method> = {
  'chat.postMessage': method(
    'chat:write',
    {
      channel: idArg,
      thread_ts: tsArg.optional(),
      reply_broadcast: flagArg,
      unfurl_links: flagArg,
      unfurl_media: flagArg,
      ...linkArgs,
    },
    (world, args, raw) => {
      const content = checkContent(raw);
      const channel = world.workspace.writableChannel(args.channel).id;
      const { message } = publish(world, {
        ...FROM_BOT,
        ...content,
        channel,
        ...threadOf(world, channel, args.thread_ts),
        ...(args.thread_ts && args.reply_broadcast && { subtype: 'thread_broadcast' }),
      });
      notePings(world, message, args.link_names || args.parse === 'full');
      if (args.unfurl_links !== false || args.unfurl_media !== false) {
        const url = firstLinkIn(JSON.stringify([content.text, content.blocks]));
        if (url) void previewLink(world, message, url);
      }
      world.files.shareNow(channel);
      return { channel, ts: message.ts, message: onWire(message) };
    },
  ),

  'chat.update': method('chat:write', { channel: idArg, ts: tsArg, ...linkArgs }, (world, args, raw) => {
    const content = checkContent(raw);
    const before = findOwn(world, args.channel, args.ts, 'cant_update_message');
    const edited = { user: APP.userId, ts: world.workspace.nextTs() };
    // Text alone takes the blocks away. Metadata stays unless it is given again.
    const { message } = revise(world, before, { ...before, blocks: undefined, ...content, edited });
    notePings(world, message, args.link_names || args.parse === 'full');
    return { channel: message.channel, ts: message.ts, text: message.text, message: onWire(message) };
  }),

  'chat.delete': method('chat:write', { channel: idArg, ts: tsArg }, (world, { channel, ts }) => {
    void retract(world, findOwn(world, channel, ts, 'cant_delete_message'));
    return { channel, ts };
  }),

  'chat.postEphemeral': method(
    'chat:write',
    { channel: idArg, user: idArg, thread_ts: tsArg.optional() },
    (world, args, raw) => {
      const { metadata: _dropped, ...content } = checkContent(raw);
      const { id, members } = world.workspace.writableChannel(args.channel);
      if (!members.has(args.user)) throw new Refused('user_not_in_channel');
      const place = { channel: id, visibleTo: args.user, ...threadOf(world, id, args.thread_ts) };
      return { message_ts: showPrivately(world, { ...FROM_BOT, ...content, ...place }) };
    },
  ),

  'assistant.threads.setStatus': method(
    'chat:write',
    { channel_id: idArg, thread_ts: tsArg, status: z.string() },
    (world, args) => {
      const root = world.messages.rootOf(world.workspace.writableChannel(args.channel_id).id, args.thread_ts);
      if (!root) throw new Refused('invalid_thread_ts');
      world.statuses.set(root.channel, root.ts, args.status);
      return {};
    },
  ),

  'chat.getPermalink': method(undefined, { channel: idArg, message_ts: tsArg }, (world, args) => {
    const { channel, ts, thread_ts } = find(
      world,
      world.workspace.visibleChannel(args.channel).id,
      args.message_ts,
    );
    const query = thread_ts ? `?thread_ts=${thread_ts}&cid=${channel}` : '';
    return {
      channel,
      permalink: `${world.workspace.url}/archives/${channel}/p${ts.replace('.', '')}${query}`,
    };
  }),
};
