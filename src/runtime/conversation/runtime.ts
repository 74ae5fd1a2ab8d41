import type { Logger } from 'pino';
import type { QueuedJob } from '../../../schemas/stored.js';
import type { Metrics } from '../../adapters/metrics.js';
import type { SlackClient, Workspace } from '../../adapters/slack/client.js';
import type { Sharing } from '../../adapters/slack/sharing.js';
import type { StatusIndicator } from '../../adapters/slack/status.js';
import type { Flow, Step } from './flow.js';
import type { PackedStep } from './heavy.js';
import type { Namer } from './names.js';
import type { Store } from './store.js';

export interface JobStarter {
  /** Starting one id twice starts one job. Throws a `Refusal` for a job that doesn't exist. */
  start(job: QueuedJob, delayMs?: number): Promise<void>;
}

/** What decides, as something is posted, whether its channel may see it. */
export interface Screening {
  sharing: Sharing;
  /** Whether the repository names this channel, and so may be shown there even when it is shared. */
  lists(repo: string, channel: string): boolean;
  /** The folders of this host that a conversation without a repository may mention. */
  hostPaths: string[];
}

/** What the parts of a turn share. */
export interface Runtime {
  store: Store;
  slack: SlackClient;
  status: StatusIndicator;
  flows: Flow[];
  /** Runs a heavy step of one of `flows` off the event loop, which goes on renewing the lease. */
  stepIsolated?: (packed: PackedStep) => Promise<Step<unknown>>;
  jobs: JobStarter;
  screening?: Screening;
  namer?: Namer;
  logger: Logger;
  metrics?: Metrics;
  workspace: Workspace;
  /** A language model is set. */
  model?: boolean | undefined;
  leaseMs: number;
  now(): number;
  /** Advances another conversation, without waiting for it. */
  wake(id: string): void;
  /** Sets a conversation's status again before Slack drops it, if the bot is still working then. */
  keepStatus(id: string): void;
}
