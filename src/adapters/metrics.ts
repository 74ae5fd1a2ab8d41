import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

/** What waits in Redis. It is the same whichever process is asked. */
export interface Backlog {
  due: number;
  oldestDueMs: number;
  setAside: number;
  /** Conversations that can't go on, by the reason's code. */
  stalled: Record<string, number>;
  /** Conversations that are yet to be read for what they missed. */
  behind: number;
  /** Jobs by state, by queue. */
  queues: Record<string, Record<string, number>>;
  /** By queue, how long ago the job that has run longest, or is next in line, was due. */
  oldestJobMs: Record<string, number>;
}

/** Slack gives up on an acknowledgement at 3 s. */
const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 10, 30];

let processRegistry: Registry | undefined;

/** Shared by the services in a process, because its monitors of the event loop and of GC can't be stopped. */
function processMetrics(): Registry {
  if (!processRegistry) collectDefaultMetrics({ register: (processRegistry = new Registry()) });
  return processRegistry;
}

/** One service's measurements. Every label's value is a name in the code or an error's code, never text or an id from Slack. */
export class Metrics {
  readonly #process = processMetrics();
  readonly #registry = new Registry();

  readonly payloads = this.#counter('payloads', 'Payloads from Slack.', ['kind', 'outcome']);
  readonly events = this.#counter('events', 'Stored events that a flow was run on.', ['kind', 'outcome']);
  readonly slackCalls = this.#counter('slack_calls', 'Calls to Slack.', ['method', 'outcome']);
  readonly jobs = this.#counter('jobs', 'Attempts at jobs.', ['name', 'outcome']);
  readonly modelTokens = this.#counter('model_tokens', 'Tokens that the model reported.', ['direction']);
  readonly dataLosses = this.#counter('data_losses', 'Times that Redis was found to have lost its data.', []);
  readonly ackSeconds = this.#timing('ack', "From a payload's arrival to its acknowledgement.");
  readonly turnSeconds = this.#timing('turn', "From taking a conversation's lease to its last delivery.");

  /** Prometheus's text format. With no backlog, Redis is down, and its gauges are left out rather than stale. */
  text(backlog: Backlog | undefined, isTokenAccepted: boolean): Promise<string> {
    const scrape = Registry.merge([this.#process, this.#registry]);
    const gauge = (name: string, help: string, labelNames: string[] = []) =>
      new Gauge({ name: `discover_${name}`, help, labelNames, registers: [scrape] });
    gauge('redis_up', 'Whether Redis answered this scrape.').set(backlog ? 1 : 0);
    gauge('slack_token_accepted', 'Whether Slack takes the bot token.').set(Number(isTokenAccepted));
    if (backlog) {
      const { due, oldestDueMs, setAside, queues, oldestJobMs } = backlog;
      gauge('due_conversations', 'Turns and chores that are due and not under way.').set(due);
      gauge('oldest_due_seconds', 'How long the oldest of those has been due.').set(oldestDueMs / 1000);
      gauge('set_aside_conversations', 'Conversations with something set aside.').set(setAside);
      gauge('behind_conversations', 'Conversations yet to be read after a gap.').set(backlog.behind);
      const stalled = gauge('stalled_conversations', "Conversations that can't go on.", ['reason']);
      for (const [reason, count] of Object.entries(backlog.stalled)) stalled.set({ reason }, count);
      const depth = gauge('queue_jobs', 'Jobs in each queue.', ['queue', 'state']);
      for (const [queue, counts] of Object.entries(queues))
        for (const [state, count] of Object.entries(counts)) depth.set({ queue, state }, count);
      const age = gauge('oldest_job_seconds', 'How long the oldest unfinished job has been due.', ['queue']);
      for (const [queue, ageMs] of Object.entries(oldestJobMs)) age.set({ queue }, ageMs / 1000);
    }
    return scrape.metrics();
  }

  #counter<Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label> {
    return new Counter({ name: `discover_${name}_total`, help, labelNames, registers: [this.#registry] });
  }

  #timing(name: string, help: string): Histogram {
    const registers = [this.#registry];
    return new Histogram({ name: `discover_${name}_seconds`, help, buckets: SECONDS, registers });
  }
}
