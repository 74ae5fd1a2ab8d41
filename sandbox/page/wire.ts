/** What the page's server and its browser code say to each other. Types only, so both can import it. */
import type { AnyBlock } from '@slack/types';
import type { Root } from 'mdast';

/** A suggested command, offered as a one-click starter in a channel (its name or id). */
export interface Hint {
  channel: string;
  text: string;
  about: string;
}

export interface PageUser {
  id: string;
  /** What follows the @ in a mention. */
  handle: string;
  name: string;
  isBot: boolean;
  isDeactivated: boolean;
  /** Set for people who aren't full members. */
  standing?: string | undefined;
}

export interface PageGroup {
  id: string;
  handle: string;
  name: string;
}

export interface PageChannel {
  id: string;
  name: string;
  kind: 'public' | 'private' | 'direct';
  /** With another organisation. */
  isShared: boolean;
}

export interface PageFile {
  id: string;
  name: string;
  sizeBytes: number;
}

/** A `markdown` block, parsed on the server so that the browser needs no parser. */
interface ParsedMarkdownBlock {
  type: 'markdown';
  tree: Root;
}

export type PageBlock = AnyBlock | ParsedMarkdownBlock;

export interface PageForward {
  user: string;
  channel: string;
  url: string;
  text: string;
  blocks: PageBlock[];
}

export interface PageMessage {
  channel: string;
  ts: string;
  /** Set on replies only, never on a thread's root. */
  threadTs?: string | undefined;
  user: string;
  text: string;
  /** The bot's. */
  blocks: PageBlock[];
  /** A person's rich text, and the table that they pasted. */
  written: PageBlock[];
  forwards: PageForward[];
  throughApp: boolean;
  files: PageFile[];
  edited: boolean;
  ephemeral: boolean;
  broadcast: boolean;
}

export interface PageModal {
  id: string;
  title: string;
  submit?: string | undefined;
  close?: string | undefined;
  blocks: PageBlock[];
}

/** Everything that one person can see. */
export interface Snapshot {
  me: string;
  users: PageUser[];
  groups: PageGroup[];
  channels: PageChannel[];
  messages: PageMessage[];
  /** What the bot is doing in a thread, by the `ts` of its root: "discover is thinking…". */
  statuses: Record<string, string>;
  modal?: PageModal | undefined;
  /** The bot's Home tab, once it has published one for this person. */
  home?: { id: string; blocks: PageBlock[] } | undefined;
  hints: Hint[];
  isBotAway: boolean;
}

export interface Upload {
  name: string;
  base64: string;
}

/** Text or one option's value; several options or people; or files. */
export type FieldValue = string | string[] | { files: Upload[] };

export interface Outcome {
  /** Why nothing happened. */
  refusal?: string;
  /** It happened, and the person should know this, such as that the bot didn't acknowledge. */
  notice?: string;
  /** A modal's, by block id. */
  errors?: Record<string, string>;
}

export interface Preview {
  /** Absent when the file isn't text. */
  text?: string;
  tree?: Root;
}
