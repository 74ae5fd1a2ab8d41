import { DelayedError, WaitingChildrenError, type Job } from 'bullmq';
import type { Logger } from 'pino';
import type { ZodType } from 'zod';
import type { Event } from '../schemas/event.js';
import { JOBS, type JobInput, type JobName } from '../schemas/job.js';
import { queuedJobSchema, type QueuedJob } from '../schemas/stored.js';
import type { Conversations } from '../src/runtime/conversation/conversations.js';
import { traceOf } from '../src/runtime/conversation/trace.js';
import type { Metrics } from '../src/adapters/metrics.js';
import { diskFault } from '../src/adapters/files/disk-fault.js';
import { FileHostDown } from '../src/adapters/slack/errors.js';
import { Refusal } from '../src/refusal.js';
import type { JobContext, ParentContext, Processors } from './processor.js';
import { jobNamed } from './queues.js';

export const MAX_ATTEMPTS = 3;
export const MAX_STALLS = 5;
export const PROGRESS_EVERY_MS = 2000;

const FAILED = `It failed ${MAX_ATTEMPTS} times with an error on my side, which this bot's operator can find in the log.`;
const STALLED =
  "It was interrupted every time I ran it. This bot's operator can check whether the service keeps restarting.";

export interface JobRunner {
  conversations: Conversations;
  processors: Processors;
  logger: Logger;
  metrics?: Metrics;
  now: () => number;
  /** Removes what a job has left of a conversation that was deleted while it ran. */
  clearUp?: (conversation: string, outcome: string) => Promise<unknown>;
}

async function process<Name extends JobName>(
  processors: Processors,
  name: Name,
  input: unknown,
  context: ParentContext,
): Promise<unknown> {
  const schemas: { input: ZodType; output: ZodType } = JOBS[name];
  const request = schemas.input.safeParse(input);
  if (!request.success)
    throw new Refusal(`I asked for "${name}" in a way that I can't carry out. That is a fault in the bot.`);
  // TypeScript can't tie the parsed input to `name` through the table.
  return schemas.output.parse(await processors[name](request.data as JobInput<Name>, context));
}

/** Progress is cosmetic, so a failure to store it is only logged. */
export function storeProgress(
  { conversations, logger, now }: Omit<JobRunner, 'processors'>,
  { id, name, conversation }: Pick<QueuedJob, 'id' | 'name' | 'conversation'>,
  news: { done?: number; total?: number },
): Promise<void> {
  const event: Event = { type: 'job_progress', id, name, atMs: now(), ...news };
  return conversations.append(conversation, event, `job:${id}:progress:${news.done ?? ''}`).then(
    () => void conversations.advance(conversation),
    (error: unknown) => logger.warn({ job: id, ...traceOf(error) }, 'Progress not stored'),
  );
}

/** Tells the conversation that the job is still running, and then how far it is, at most every two seconds. */
function reportProgress(
  runner: JobRunner,
  job: QueuedJob,
): { progress: JobContext['progress']; stop: () => Promise<void> } {
  let news: { done?: number; total?: number } | undefined = {};
  let storing = Promise.resolve();
  const timer = setInterval(() => {
    if (!news) return;
    storing = storeProgress(runner, job, news);
    news = undefined;
  }, PROGRESS_EVERY_MS);
  return {
    progress: (done, total) => {
      news = { done, total };
      return Promise.resolve();
    },
    stop: () => {
      clearInterval(timer);
      return storing;
    },
  };
}

async function outcomeOf(
  runner: JobRunner,
  job: Job,
  data: QueuedJob,
  afterOutcome: ParentContext['afterOutcome'],
): Promise<Event> {
  const { id, name, input, conversation, team, channel, shared } = data;
  const { progress, stop } = reportProgress(runner, data);
  const count = (outcome: 'done' | 'refused' | 'retried' | 'failed') =>
    runner.metrics?.jobs.inc({ name: Object.hasOwn(JOBS, name) ? name : 'unknown', outcome });
  try {
    if (job.stalledCounter > MAX_STALLS) throw new Refusal(STALLED);
    const result = await process(runner.processors, jobNamed(name), input, {
      id,
      team,
      channel,
      shared,
      progress,
      conversation,
      job,
      afterOutcome,
    });
    count('done');
    return { type: 'job_done', id, name, result, atMs: runner.now() };
  } catch (error) {
    // The job hasn't ended: it has put itself to sleep.
    if (error instanceof WaitingChildrenError || error instanceof DelayedError) throw error;
    const attempt = job.attemptsMade + 1;
    const trace = traceOf(error);
    runner.logger[error instanceof Refusal ? 'info' : 'warn'](
      { job: id, name, attempt, ...trace },
      'Job failed',
    );
    count(error instanceof Refusal ? 'refused' : attempt < MAX_ATTEMPTS ? 'retried' : 'failed');
    const reason = error instanceof Refusal ? error.message : diskFault(error);
    // BullMQ stores what is thrown, so it gets the kind of error and not its message.
    if (reason === undefined && attempt < MAX_ATTEMPTS) throw new Error(trace.code ?? trace.error);
    return {
      type: 'job_failed',
      id,
      name,
      error: reason ?? (error instanceof FileHostDown ? FileHostDown.REASON : FAILED),
      atMs: runner.now(),
    };
  } finally {
    await stop();
  }
}

/** The job ends in BullMQ only once its outcome is in the conversation's inbox, so nothing waits for ever. */
export async function runJob(runner: JobRunner, job: Job): Promise<void> {
  const data = queuedJobSchema.parse(job.data);
  const clearings: Parameters<ParentContext['afterOutcome']>[0][] = [];
  const outcome = await outcomeOf(runner, job, data, (clear) => clearings.push(clear));
  const isStored = await runner.conversations.append(data.conversation, outcome, `job:${data.id}:end`);
  void runner.conversations.advance(data.conversation);
  for (const clear of clearings) await clear(outcome.type === 'job_done');
  if (!isStored && (await runner.conversations.channelOf(data.conversation)) === undefined)
    await runner.clearUp?.(data.conversation, JSON.stringify(outcome));
}
