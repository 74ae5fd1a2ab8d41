import type { AnyBlock } from '@slack/types';

export type Json = Record<string, unknown>;

export interface User {
  id: string;
  name: string;
  /** `external` belongs to another organisation. */
  kind: 'member' | 'guest' | 'external' | 'bot';
  tz: string;
  deactivated?: boolean;
}

export interface Channel {
  id: string;
  name: string;
  kind: 'public' | 'private' | 'dm';
  /** Shared with another organisation through Slack Connect. */
  shared: boolean;
  archived: boolean;
  /** User ids, with the bot's if it is in the channel. */
  members: Set<string>;
}

export interface SlackFile {
  id: string;
  name: string;
  title: string;
  mimetype: string;
  filetype: string;
  size: number;
  user: string;
  url_private: string;
  url_private_download: string;
  permalink: string;
}

/** A forward (`is_share`), a pasted table (`blocks`) or a link's preview. */
export interface Attached extends Json {
  is_share?: boolean;
  from_url?: string;
  author_id?: string;
  channel_id?: string;
  text?: string;
  blocks?: AnyBlock[];
  message_blocks?: { team: string; channel: string; ts: string; message: { blocks: AnyBlock[] } }[];
}

/**
 * A message in Slack's own shape, plus where it is. It never changes: an update puts a new object in its
 * place, so one that was kept shows what a person saw at the time.
 */
export interface Message {
  type: 'message';
  channel: string;
  ts: string;
  user: string;
  /** As Slack holds it, with entities and `<…>` markup. */
  text: string;
  subtype?: 'file_share' | 'thread_broadcast' | 'tombstone';
  /** Set on replies, and on a root once it has one. */
  thread_ts?: string;
  parent_user_id?: string;
  reply_count?: number;
  latest_reply?: string;
  bot_id?: string;
  app_id?: string;
  blocks?: AnyBlock[];
  metadata?: { event_type: string; event_payload: Json };
  files?: SlackFile[];
  edited?: { user: string; ts: string };
  /** The bot's posts get a link's preview unless `unfurl_links` and `unfurl_media` are both off. */
  attachments?: Attached[];
  /** Set on an ephemeral message: the one user who sees it. */
  visibleTo?: string;
}

/** A modal or a Home tab. Like a message, it never changes. */
export interface View {
  id: string;
  type: 'modal' | 'home';
  hash: string;
  blocks: AnyBlock[];
  callback_id: string;
  private_metadata: string;
  title?: { type: 'plain_text'; text: string };
  submit?: { type: 'plain_text'; text: string };
  close?: { type: 'plain_text'; text: string };
  notify_on_close?: boolean;
  clear_on_close?: boolean;
  root_view_id: string;
  previous_view_id: string | null;
  /** What the last submission was refused for, by `block_id`. */
  errors?: Record<string, string>;
}

/** One payload on its way to the app. */
export interface Delivery {
  kind: 'event' | 'command' | 'interaction';
  /** The event's or interaction's type, such as `app_mention` or `block_actions`; for a command, its name. */
  type: string;
  payload: Json;
}

export interface Outcome {
  /** Whether the app acknowledged in time. For an event this is its first attempt; retries follow. */
  acked: boolean;
  /** What came with the acknowledgement. */
  body?: unknown;
  /** `not_sent`: the app can't see the channel, or the form has errors. `held`: see `Faults.hold`. */
  failure?: 'no_connection' | 'timeout' | 'bad_status' | 'not_sent' | 'held';
  /** What was sent, for `Faults.redeliver`. A mention makes two. */
  deliveries: Delivery[];
}

export interface Call {
  /** A Web API method, or `response_url`, `upload` or `download`. */
  method: string;
  /** With `blocks`, `metadata`, `view` and `files` parsed, and without the token. */
  args: Json;
  result: Json;
  fault?: FaultKind;
}

export interface Violation {
  method: string;
  error: string;
  /** Names the offending path, as in `blocks[0].text.text: …`. */
  detail: string;
}

export interface Ping {
  channel: string;
  ts: string;
  /** `@here`, `@channel` or `@everyone`. */
  mention: string;
  users: string[];
}

export type Change =
  | { type: 'message' | 'ephemeral'; action: 'posted' | 'updated' | 'deleted'; message: Message }
  | { type: 'view'; user: string }
  | { type: 'call'; call: Call }
  | { type: 'delivery'; delivery: Delivery; retryNum: number; acked: boolean }
  | { type: 'workspace' | 'connection' | 'held' | 'status' };

/** `lost_response` applies the call and then destroys the socket. The others don't apply it. */
export type FaultKind = 'rate_limit' | 'server_error' | 'lost_response' | 'hang' | { error: string };

export interface Fault<Kind = FaultKind> {
  method: string;
  channel?: string;
  when?: (args: Json) => boolean;
  /** Default 1. `Infinity` lasts until it is lifted. */
  times?: number;
  kind: Kind;
  /** For `rate_limit`. Default 1. */
  retryAfterSeconds?: number;
}
