import type { Message } from './model.js';
import type { Workspace } from './workspace.js';

export type Draft = Omit<Message, 'type' | 'ts'>;

const keyOf = (channel: string, ts: string): string => `${channel}/${ts}`;

function append(lists: Map<string, string[]>, name: string, item: string): void {
  const list = lists.get(name);
  if (list) list.push(item);
  else lists.set(name, [item]);
}

function drop(list: string[] | undefined, item: string): void {
  const index = list?.lastIndexOf(item) ?? -1;
  if (index >= 0) list?.splice(index, 1);
}

/** Every message, with each timeline and thread as a sorted list of `ts`. */
export class Messages {
  private readonly byKey = new Map<string, Message>();
  private readonly timelines = new Map<string, string[]>();
  private readonly replies = new Map<string, string[]>();
  private readonly privateKeys = new Map<string, string[]>();

  constructor(private readonly workspace: Workspace) {}

  get(channel: string, ts: string): Message | undefined {
    return this.byKey.get(keyOf(channel, ts));
  }

  /** As the Web API sees it, where an ephemeral message doesn't exist. */
  getShared(channel: string, ts: string): Message | undefined {
    const message = this.get(channel, ts);
    return message?.visibleTo ? undefined : message;
  }

  rootOf(channel: string, ts: string): Message | undefined {
    const message = this.getShared(channel, ts);
    return message?.thread_ts ? this.get(channel, message.thread_ts) : message;
  }

  timeline(channel: string): readonly string[] {
    return this.timelines.get(channel) ?? [];
  }

  repliesTo(channel: string, ts: string): readonly string[] {
    return this.replies.get(keyOf(channel, ts)) ?? [];
  }

  resolve(channel: string, stamps: readonly string[]): Message[] {
    return stamps.flatMap((ts) => this.get(channel, ts) ?? []);
  }

  ephemerals(user: string): Message[] {
    return (this.privateKeys.get(user) ?? []).flatMap((key) => this.byKey.get(key) ?? []);
  }

  add(draft: Draft, ts = this.workspace.nextTs()): Message {
    const { channel, thread_ts, visibleTo } = draft;
    const message: Message = { type: 'message', ...draft, ts };
    const root = thread_ts && !visibleTo ? this.get(channel, thread_ts) : undefined;
    this.byKey.set(keyOf(channel, message.ts), message);
    if (visibleTo) append(this.privateKeys, visibleTo, keyOf(channel, message.ts));
    else if (!root || message.subtype === 'thread_broadcast') append(this.timelines, channel, message.ts);
    if (root) {
      message.parent_user_id = root.user;
      append(this.replies, keyOf(channel, root.ts), message.ts);
      this.recount(root);
    }
    return this.announce('posted', message);
  }

  replace(message: Message): Message {
    this.byKey.set(keyOf(message.channel, message.ts), message);
    return this.announce('updated', message);
  }

  remove(message: Message): void {
    const { channel, ts, thread_ts, visibleTo } = message;
    this.byKey.delete(keyOf(channel, ts));
    const root = thread_ts && !visibleTo ? this.get(channel, thread_ts) : undefined;
    if (visibleTo) drop(this.privateKeys.get(visibleTo), keyOf(channel, ts));
    else if (!root || message.subtype === 'thread_broadcast') drop(this.timelines.get(channel), ts);
    if (root) {
      drop(this.replies.get(keyOf(channel, root.ts)), ts);
      this.recount(root);
    }
    this.announce('deleted', message);
  }

  private recount(root: Message): void {
    const replies = this.repliesTo(root.channel, root.ts);
    const counted = {
      ...root,
      thread_ts: root.ts,
      reply_count: replies.length,
      latest_reply: replies.at(-1),
    };
    this.byKey.set(keyOf(root.channel, root.ts), counted);
  }

  private announce(action: 'posted' | 'updated' | 'deleted', message: Message): Message {
    this.workspace.changed({ type: message.visibleTo ? 'ephemeral' : 'message', action, message });
    return message;
  }
}
