import type { Logger } from 'pino';
import type { Commands } from '../src/app/commands/commands.js';
import type { Ledger } from '../src/app/commands/ledger.js';
import type { Conversations } from '../src/runtime/conversation/conversations.js';
import type { OpenWork } from '../src/flows/open-work.js';
import type { SlackClient, Workspace } from '../src/adapters/slack/client.js';
import type { Directory } from '../src/adapters/slack/directory.js';
import type { Background } from './background.js';

/** What the handlers work with. */
export interface Services {
  conversations: Conversations;
  work: OpenWork;
  commands: Commands;
  ledger: Ledger;
  directory: Directory;
  slack: SlackClient;
  workspace: Workspace;
  background: Background;
  logger: Logger;
  now: () => number;
}

/** Runs the turn without holding up the acknowledgement. If it fails, recovery finds the stored event. */
export function advance({ background, conversations }: Services, conversation: string | undefined): void {
  if (conversation) background.run('advance a conversation', () => conversations.advance(conversation));
}
