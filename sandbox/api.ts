import type { IncomingMessage, ServerResponse } from 'node:http';
import type {
  Call,
  Change,
  Channel,
  Delivery,
  Fault,
  FaultKind,
  Json,
  Message,
  Outcome,
  Ping,
  SlackFile,
  User,
  View,
  Violation,
} from './model.js';

export interface SlackOptions {
  /** Default: a free port. */
  port?: number;
  /** Default `127.0.0.1`. */
  host?: string;
  /** Default false. Counted on the sandbox's clock. */
  rateLimits?: boolean;
  /** Gets each request that isn't for one of Slack's routes, and says whether it answered. */
  page?: (req: IncomingMessage, res: ServerResponse) => boolean | Promise<boolean>;
  /** Default 3,000. */
  ackTimeoutMs?: number;
  /** The wait before each retry of an event. Default 100, 1,000 and 5,000, for Slack's 0, 1 and 5 minutes. */
  retryDelaysMs?: number[];
  /** The bot token's scopes. Default: all that the sandbox's methods need. */
  scopes?: string[];
  /** Messages from an earlier run, oldest first. They keep their `ts`, and the app hears nothing of them. */
  history?: Message[];
}

export interface Attachment {
  name: string;
  content: string | Buffer;
}

export interface PostOptions {
  /** The root's `ts`. */
  thread?: string;
  files?: Attachment[];
  /** "Also send to channel". */
  broadcast?: boolean;
  /** A message to forward with it. */
  forward?: Message;
  /** Rows pasted from a spreadsheet. */
  table?: string[][];
  /** Sent by an app with the person's own token, which gives it a `bot_id`. */
  throughApp?: boolean;
}

/** A button, or one option of an overflow or select, by its ids. */
export interface ControlId {
  block_id: string;
  action_id: string;
  value?: string;
}

/** Text; an option's label or value; user ids or names; or files. */
export type InputValue = string | string[] | Attachment[];

/**
 * Each action resolves once the app has acknowledged it or delivery has failed, and rejects when a person
 * couldn't have done it: no such button, no open modal, not in the channel.
 */
export interface Person {
  readonly id: string;
  /** `text` is what follows `/discover`. Text that starts with a slash names its own command. */
  command(channel: string, text: string): Promise<Outcome>;
  /** `text` is what a person types; it is encoded as Slack does, and sent as rich text too. */
  post(channel: string, text: string, options?: PostOptions): Promise<Message & Outcome>;
  edit(message: Message, text: string): Promise<Message & Outcome>;
  delete(message: Message): Promise<Outcome>;
  /** Clicks in the copy that is given, so a kept older copy makes a stale click. */
  click(surface: Message | View, control: string | ControlId): Promise<Outcome>;
  shortcut(message: Message, callbackId: string): Promise<Outcome>;
  /** The top of their stack of modals. */
  modal(): View | undefined;
  /** Keys are labels or block ids. An input that isn't named keeps what it holds. `errors` is by block id. */
  submit(values?: Record<string, InputValue>): Promise<Outcome & { errors?: Record<string, string> }>;
  closeModal(): Promise<Outcome>;
  openHome(): Promise<Outcome>;
  home(): View | undefined;
  /** What only they can see, oldest first. */
  ephemerals(): Message[];
}

export interface Faults {
  /** Returns a function that lifts the fault. */
  inject(fault: Fault): () => void;
  /** Asked about each call that no injected fault matches. */
  random: ((method: string, args: Json) => FaultKind | undefined) | undefined;
  /** Lifts injected and random faults, and drops the calls that hang. */
  clear(): void;
  redeliver(delivery: Delivery, retryNum: number): Promise<Outcome>;
  mentionOrder: 'message_first' | 'mention_first';
  /** Keeps matching deliveries (default: all) back. Their actions resolve at once, with `failure: 'held'`. */
  hold(when?: (delivery: Delivery) => boolean): void;
  readonly held: readonly Delivery[];
  /** Stops holding, and sends what `reorder` returns one after another. */
  release(reorder?: (held: Delivery[]) => Delivery[]): Promise<Outcome[]>;
  /** Tells each socket to reconnect. It is closed once another has taken its place, or after ten seconds. */
  disconnect(reason: 'warning' | 'refresh_requested' | 'link_disabled'): void;
  /** Cuts the oldest `count` sockets (default: all) without a word. */
  dropSockets(count?: number): void;
  /** Downloads answer 200 with a sign-in page, as without `files:read`. */
  signInPage: boolean;
  uploadsOff: boolean;
  /** An upload shows in its channel only after the bot's next message there, or after half a second. */
  lateShares: boolean;
  /** Events hold a stub for each file, as they always do in a shared channel. */
  fileStubs: boolean;
  /** `conversations.history` and `.replies` give 15 messages a page, and one call a minute under rate limits. */
  shortPages: boolean;
}

export interface Slack {
  readonly url: string;
  /** Ends in `/api/`. */
  readonly apiUrl: string;
  readonly botToken: string;
  readonly appToken: string;
  readonly signingSecret: string;
  readonly botUserId: string;
  readonly teamId: string;
  close(): Promise<void>;

  /** Sends each payload to one of these request URLs. An empty list goes back to Socket Mode. */
  deliverTo(urls: string[]): void;
  /** Resolves once `count` (default 1) sockets are open, or at once under HTTP delivery. */
  connected(count?: number): Promise<void>;
  /** Open sockets. */
  connections(): number;

  /** With the bot. */
  users(): User[];
  channels(): Channel[];
  /** A member joins every public channel. */
  addUser(user: { id: string; name: string; kind?: User['kind']; tz?: string }): User;
  /** By default it is public, with every member and the bot. */
  addChannel(channel: {
    id: string;
    name?: string;
    kind?: Channel['kind'];
    shared?: boolean;
    members?: string[];
    bot?: boolean;
  }): Channel;
  archive(channel: string): void;
  unarchive(channel: string): void;
  removeBot(channel: string): void;
  inviteBot(channel: string): void;
  /** The id of the user's DM with the bot. Ana and Ben's own DM is `DANABEN`. */
  dmWith(user: string): string;
  as(user: string): Person;
  /** Adds a preview to a message with a link, which the app hears of as `message_changed`. */
  previewLink(message: Message): Promise<Outcome>;

  /** The root and its replies, oldest first. */
  thread(channel: string, ts: string): Message[];
  /** Roots and broadcast replies, oldest first. */
  history(channel: string): Message[];
  /** The current copy of a message, ephemeral or not. */
  message(channel: string, ts: string): Message | undefined;
  /** The bot's status under a thread, such as "is thinking…". */
  status(channel: string, ts: string): string | undefined;
  file(id: string): (SlackFile & { content: Buffer }) | undefined;
  readonly calls: Call[];
  /** Set to false on a long run, to keep `calls` from growing. */
  recordCalls: boolean;
  /** Each call refused for breaking one of Slack's rules, or for an unknown method. Faults and 429s aren't. */
  readonly violations: Violation[];
  readonly pings: Ping[];
  /** Returns a function that stops listening. */
  onChange(listener: (change: Change) => void): () => void;
  /** Reads now and after each change, until the value is truthy. Default timeout: 30 s. */
  until<T>(read: () => T, options?: { timeoutMs?: number }): Promise<Exclude<NonNullable<T>, false>>;

  /** The sandbox's clock, in epoch milliseconds. It runs with the real one. */
  now(): number;
  advance(ms: number): void;
  readonly faults: Faults;
}
