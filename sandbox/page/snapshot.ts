import type { AnyBlock } from '@slack/types';
import type { Attached, Channel, Message, Slack, User } from '../index.js';
import { APP, GROUPS } from '../workspace.js';
import { parseMarkdown } from './preview.js';
import type { Hint, PageBlock, PageChannel, PageForward, PageMessage, PageUser, Snapshot } from './wire.js';

const STANDINGS: Partial<Record<User['kind'], string>> = { guest: 'guest', external: 'other organisation' };

/** A message never changes, so each is converted once. */
const converted = new WeakMap<Message, PageMessage>();

function pageBlock(block: AnyBlock): PageBlock {
  if (block.type !== 'markdown' || !('text' in block) || typeof block.text !== 'string') return block;
  return { type: 'markdown', tree: parseMarkdown(block.text) };
}

function pageForward(forward: Attached): PageForward {
  const { author_id: user = '', channel_id: channel = '', from_url: url = '', text = '' } = forward;
  const blocks = forward.message_blocks?.[0]?.message.blocks ?? [];
  // A forward's buttons stay behind.
  return { user, channel, url, text, blocks: blocks.filter(({ type }) => type !== 'actions').map(pageBlock) };
}

function pageMessage(message: Message): PageMessage {
  const { blocks = [], attachments = [] } = message;
  const isFromBot = message.user === APP.userId;
  const result = converted.get(message) ?? {
    channel: message.channel,
    ts: message.ts,
    threadTs: message.thread_ts === message.ts ? undefined : message.thread_ts,
    user: message.user,
    text: message.text,
    blocks: isFromBot ? blocks.map(pageBlock) : [],
    written: isFromBot ? [] : [...blocks, ...attachments.flatMap((each) => each.blocks ?? [])],
    forwards: attachments.filter((each) => each.is_share).map(pageForward),
    throughApp: !isFromBot && message.bot_id !== undefined,
    files: message.files?.map(({ id, name, size }) => ({ id, name, sizeBytes: size })) ?? [],
    edited: message.edited !== undefined,
    ephemeral: message.visibleTo !== undefined,
    broadcast: message.subtype === 'thread_broadcast',
  };
  converted.set(message, result);
  return result;
}

function pageUser({ id, name, kind, deactivated = false }: User): PageUser {
  const handle = (name.split(' ')[0] ?? name).toLowerCase();
  return {
    id,
    name,
    handle,
    isBot: kind === 'bot',
    isDeactivated: deactivated,
    standing: deactivated ? 'deactivated' : STANDINGS[kind],
  };
}

function pageChannel({ id, name, kind, members, shared: isShared }: Channel, others: User[]): PageChannel {
  if (kind !== 'dm') return { id, name, kind, isShared };
  const partners = others.filter((user) => members.has(user.id));
  return { id, name: partners.map((user) => user.name).join(', '), kind: 'direct', isShared };
}

export function snapshot(slack: Slack, me: string, hints: Hint[], isBotAway = false): Snapshot {
  const person = slack.as(me);
  const others = slack.users().filter((user) => user.id !== me);
  const channels = slack.channels().filter((channel) => channel.members.has(me) && !channel.archived);
  const posted = channels.flatMap(({ id }) =>
    slack
      .history(id)
      .filter((message) => message.subtype !== 'thread_broadcast')
      .flatMap((root) => slack.thread(id, root.ts)),
  );
  const bot = others.find(({ id }) => id === slack.botUserId)?.name;
  const statuses = posted.flatMap(({ channel, ts }) => {
    const status = slack.status(channel, ts);
    return status ? [[ts, `${bot} ${status}`] as const] : [];
  });
  const modal = person.modal();
  const home = person.home();
  return {
    me,
    users: slack.users().map(pageUser),
    groups: GROUPS,
    channels: channels.map((channel) => pageChannel(channel, others)),
    messages: [...posted, ...person.ephemerals()].map(pageMessage).sort((a, b) => a.ts.localeCompare(b.ts)),
    statuses: Object.fromEntries(statuses),
    modal: modal && {
      id: modal.id,
      title: modal.title?.text ?? '',
      submit: modal.submit?.text,
      close: modal.close?.text,
      blocks: modal.blocks,
    },
    home: home && { id: home.id, blocks: home.blocks.map(pageBlock) },
    hints,
    isBotAway,
  };
}
