import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import type { ClickEvent, Event, StartEvent } from '../../schemas/event.js';
import type { Form } from '../../schemas/message.js';
import type { Summary } from '../../schemas/summary.js';
import type { SlackClient, Workspace } from '../slack/client.js';
import type { Flow } from './flow.js';

export interface ConversationsOptions {
  redis: Redis;
  slack: SlackClient;
  flows: Flow[];
  /** A `JobQueues` from jobs/queues.ts. */
  jobs: { start(job: never): Promise<void> };
  logger: Logger;
  workspace: Workspace;
  now?: () => number;
}
export interface Opening {
  id: string;
  place: { team: string; channel: string; shared: boolean; thread?: string };
  event: StartEvent;
  dedupeKey: string;
  responseUrl?: string;
  /** What the person typed, handed back if the root can't be posted. */
  typed?: string;
}
export interface Thread {
  team: string;
  channel: string;
  thread: string;
}
export interface Listing {
  id: string;
  flow: string;
  summary: Summary;
  link: string | undefined;
  thread: string | undefined;
}

export declare class Conversations {
  constructor(options: ConversationsOptions);
  /** The id to advance (that of the thread's conversation, if it has one already). Nothing for a duplicate. */
  open(opening: Opening): Promise<string | undefined>;
  find(thread: Thread): Promise<string | undefined>;
  /** False for a duplicate or an unknown conversation. */
  append(id: string, event: Event, dedupeKey?: string): Promise<boolean>;
  /** The id to advance. Nothing for a duplicate or a thread that isn't ours. Pass the message's `parent_user_id`. */
  appendToThread(
    thread: Thread & { parentUser?: string },
    event: Event,
    dedupeKey?: string,
  ): Promise<string | undefined>;
  advance(id: string): Promise<void>;
  formFor(id: string, click: ClickEvent): Promise<Form | undefined>;
  openIn(team: string, channel: string): Promise<Listing[]>;
  involving(team: string, user: string): Promise<{ waiting: Listing[]; finished: Listing[] }>;
  /** For every `message` event of the bot's own that has our metadata. A root has no `thread`. */
  noticeOwnPost(post: { channel: string; thread?: string; ts: string; key: string }): Promise<void>;
  close(): Promise<void>;
}
export { conversationIdFor } from './ids.js';
