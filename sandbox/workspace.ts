import { randomBytes } from 'node:crypto';
import type { Slack } from './api.js';
import type { Change, Channel, User } from './model.js';
import { Refused } from './refused.js';

export const TEAM = { id: 'TSANDBOX', name: 'Sandbox', domain: 'sandbox' } as const;
export const APP = { id: 'ADISCOVER', botId: 'BDISCOVER', userId: 'UDISCOVER', name: 'discover' } as const;

export const GROUPS = [
  { id: 'SDESIGN', handle: 'design', name: 'Design' },
  { id: 'SSUPPORT', handle: 'support', name: 'Support' },
];

export function teamOf(user: User): string {
  return user.kind === 'external' ? 'TPARTNER' : TEAM.id;
}

/** Who and where: people, channels, the clock, and the listeners to any change. */
export class Workspace {
  readonly users = new Map<string, User>();
  readonly usersByName = new Map<string, User>();
  readonly channels = new Map<string, Channel>();
  readonly channelsByName = new Map<string, Channel>();
  private readonly listeners = new Set<(change: Change) => void>();
  /** Keeps ids apart from those of an earlier run, which the app may still remember. */
  private readonly run = randomBytes(3).toString('hex').toUpperCase();
  private serial = 0;
  private offsetMs = 0;
  private lastMicros = 0;

  constructor(readonly url: string) {}

  now(): number {
    return Date.now() + this.offsetMs;
  }

  advance(ms: number): void {
    if (!(ms >= 0)) throw new RangeError(`The clock only moves forward, not by ${ms} ms.`);
    this.offsetMs += Math.round(ms);
  }

  /** Later than every `ts` before it. */
  nextTs(): string {
    this.lastMicros = Math.max(this.lastMicros + 1, this.now() * 1000);
    const digits = String(this.lastMicros);
    return `${digits.slice(0, -6)}.${digits.slice(-6)}`;
  }

  /** Keeps each `ts` later than those of an earlier run, even if the machine's clock was set back since. */
  continueAfter(ts: string): void {
    this.lastMicros = Math.max(this.lastMicros, Number(ts.replace('.', '')));
  }

  nextId(prefix: string): string {
    return `${prefix}${this.run}${(++this.serial).toString(36).toUpperCase().padStart(4, '0')}`;
  }

  onChange(listener: (change: Change) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  changed(change: Change): void {
    for (const listener of this.listeners) listener(change);
  }

  addUser({ id, name, kind = 'member', tz = 'UTC' }: Parameters<Slack['addUser']>[0]): User {
    if (this.users.has(id)) throw new Error(`There is already a user ${id}.`);
    const user = { id, name, kind, tz };
    this.users.set(id, user);
    this.usersByName.set(name.toLowerCase(), user);
    if (kind === 'member')
      for (const channel of this.channelsByName.values())
        if (channel.kind === 'public') channel.members.add(id);
    if (kind !== 'bot') this.addChannel({ id: this.dmWith(id), name, kind: 'dm', members: [id] });
    this.changed({ type: 'workspace' });
    return user;
  }

  addChannel(wanted: Parameters<Slack['addChannel']>[0]): Channel {
    const { id, name = id.slice(1).toLowerCase(), kind = 'public', shared = false, bot = true } = wanted;
    if (this.channels.has(id)) throw new Error(`There is already a channel ${id}.`);
    const members = new Set(
      wanted.members ??
        [...this.users.values()].filter((user) => user.kind === 'member').map((user) => user.id),
    );
    if (bot) members.add(APP.userId);
    const channel = { id, name, kind, shared, archived: false, members };
    this.channels.set(id, channel);
    if (kind !== 'dm') this.channelsByName.set(name, channel);
    this.changed({ type: 'workspace' });
    return channel;
  }

  dmWith(user: string): string {
    return `D${this.user(user).id.slice(1)}`;
  }

  user(id: string): User {
    const user = this.users.get(id);
    if (!user) throw new Refused('user_not_found');
    return user;
  }

  channel(id: string): Channel {
    const channel = this.channels.get(id);
    if (!channel) throw new Refused('channel_not_found');
    return channel;
  }

  /** To the bot, a private place that it isn't in doesn't exist. */
  visibleChannel(id: string): Channel {
    const channel = this.channel(id);
    if (channel.kind !== 'public' && !channel.members.has(APP.userId)) throw new Refused('channel_not_found');
    return channel;
  }

  readableChannel(id: string): Channel {
    const channel = this.visibleChannel(id);
    if (!channel.members.has(APP.userId)) throw new Refused('not_in_channel');
    return channel;
  }

  /** A user's id stands for their DM with the bot. */
  writableChannel(id: string): Channel {
    const channel = this.readableChannel(this.users.has(id) ? this.dmWith(id) : id);
    if (channel.archived) throw new Refused('is_archived');
    return channel;
  }
}
