import { setImmediate } from 'node:timers/promises';
import { DelayedError, Queue, UnrecoverableError, WaitingChildrenError, type Job } from 'bullmq';
import type { Redis } from 'ioredis';
import pLimit from 'p-limit';
import type { Logger } from 'pino';
import { batchJobSchema, joinJobSchema, type Run, type Seeded } from '../schemas/tournament-jobs.js';
import { scoredSchema, type Entrant, type Field, type Scored, type Scorer } from '../schemas/tournament.js';
import type { Conversations } from '../src/runtime/conversation/conversations.js';
import { traceOf } from '../src/runtime/conversation/trace.js';
import { Refusal } from '../src/refusal.js';
import { inGroups } from '../src/text/groups.js';
import { QUEUE_PREFIX } from './queues.js';
import { MAX_ATTEMPTS, MAX_STALLS, PROGRESS_EVERY_MS, storeProgress } from './run.js';
import { Checkpoints, quoted } from './tournament-checkpoints.js';

export const SCORES_QUEUE = 'tournament-scores';

/**
 * Arithmetic takes far less than a job does, so a large field shares this many child jobs. Each is still too short
 * to hold up an event from Slack, and there are too few to hold up another tournament.
 */
const MAX_BATCHES = 40;
/** A model takes seconds for each, and a local one answers few at once: the rest would time out in its queue. */
const MODEL_CHUNK_SIZE = 3;
const DRAIN_POLL_MS = 200;
const JOIN = 'join';
const BATCH = 'score_candidates';

const JOB_OPTIONS = {
  attempts: MAX_ATTEMPTS,
  backoff: { type: 'exponential', delay: 500 },
  removeOnComplete: true,
};
const BATCH_OPTIONS = { ...JOB_OPTIONS, failParentOnFailure: true, removeOnFail: true };

/** A `Refusal` must name the entrant, and stops the run at once. Any other error is tried again. */
export type ScoreEntrant = (
  scorer: Scorer,
  entrant: Entrant,
  seed: number,
  conversation: string,
) => Promise<Scored>;

export interface FanOutOptions {
  redis: Redis;
  conversations: Conversations;
  score: ScoreEntrant;
  logger: Logger;
  now: () => number;
}

const joinIdOf = ({ id }: Run): string => `${JOIN}-${id.replaceAll(':', '-')}`;

const asParent = (job: Job) => ({ id: job.id ?? '', queue: job.queueQualifiedName });

async function waitForChildren(job: Job): Promise<void> {
  if (await job.moveToWaitingChildren(job.token ?? '')) throw new WaitingChildrenError();
}

/**
 * The flow under a `run_tournament` job: its one child is the join, whose children score the candidates. BullMQ fails
 * the parent of a failed child without running it, so the job that must tell the thread stands above the join.
 */
export class FanOut {
  readonly #queue: Queue;
  readonly #oneAtATime = pLimit(1);

  constructor(private readonly deps: FanOutOptions) {
    const options = { connection: deps.redis, prefix: QUEUE_PREFIX, streams: { events: { maxLen: 100 } } };
    this.#queue = new Queue(SCORES_QUEUE, options).on('error', (error) => {
      deps.logger.debug({ queue: SCORES_QUEUE, ...traceOf(error) }, 'Queue connection failed');
    });
  }

  /** Puts `parent` to sleep, by throwing, until the join has ended. It is then called again, and gives the scores. */
  async scoreAll(parent: Job, run: Run, field: Field): Promise<Scored[]> {
    const checkpoints = new Checkpoints(this.deps.redis, run);
    const { processed = 0, unprocessed = 0, ignored = 0 } = await parent.getDependenciesCount();
    if (processed + unprocessed + ignored === 0) {
      await checkpoints.assertReadable();
      await checkpoints.open();
      // A run that ends within the first period shows no progress.
      await checkpoints.claimReport(PROGRESS_EVERY_MS);
      const place = { jobId: joinIdOf(run), parent: asParent(parent), ignoreDependencyOnFailure: true };
      await this.#queue.add(JOIN, { run, field }, { ...JOB_OPTIONS, ...place });
    }
    await waitForChildren(parent);

    // Retry is offered only once no candidate is still being scored, or it would be scored twice.
    const failedJoin = await this.#queue.getJob(joinIdOf(run));
    if ((await failedJoin?.getDependenciesCount({ unprocessed: true }))?.unprocessed) {
      await parent.moveToDelayed(Date.now() + DRAIN_POLL_MS, parent.token);
      throw new DelayedError();
    }
    await checkpoints.assertReadable();
    const why = await checkpoints.whyStopped();
    if (why !== null) throw new Refusal(why);
    return checkpoints.read(field.entrants);
  }

  async clear(run: Run, options: { keepScores: boolean }): Promise<void> {
    await this.#queue.remove(joinIdOf(run), { removeChildren: false });
    await new Checkpoints(this.deps.redis, run).close(options);
  }

  /** The processor of `SCORES_QUEUE`. */
  process(job: Job): Promise<void> {
    return job.name === JOIN ? this.#join(job) : this.#scoreBatch(job);
  }

  close(): Promise<void> {
    return this.#queue.close();
  }

  /** Its BullMQ progress is the seed at which the next chunk starts. Adding a chunk twice does no harm. */
  async #join(job: Job): Promise<void> {
    const { run, field } = joinJobSchema.parse(job.data);
    const { entrants, scorer } = field;
    const total = entrants.length;
    const [chunkSize, batchSize] =
      scorer.kind === 'model' ? [MODEL_CHUNK_SIZE, 1] : [total, Math.ceil(total / MAX_BATCHES)];
    const checkpoints = new Checkpoints(this.deps.redis, run);
    await waitForChildren(job);
    for (let first = Number(job.progress); first < total; first += chunkSize) {
      for (const batch of inGroups([...entrants.keys()].slice(first, first + chunkSize), batchSize)) {
        const seeds = await checkpoints.unscored(batch);
        if (seeds.length === 0) continue;
        const candidates = seeds.map((seed) => ({ seed, entrant: entrants[seed] }));
        const place = { jobId: `${job.id}-${seeds[0]}`, parent: asParent(job) };
        await this.#queue.add(BATCH, { run, scorer, candidates, total }, { ...BATCH_OPTIONS, ...place });
      }
      await job.updateProgress(first + chunkSize);
      await waitForChildren(job);
    }
    const count = await checkpoints.count();
    if (count < total) throw new UnrecoverableError(`Only ${count} of ${total} candidates have a score.`);
  }

  async #scoreBatch(job: Job): Promise<void> {
    const { run, scorer, candidates, total } = batchJobSchema.parse(job.data);
    const checkpoints = new Checkpoints(this.deps.redis, run);
    const seeds = candidates.map(({ seed }) => seed);
    const [why, unscored] = await Promise.all([checkpoints.whyStopped(), checkpoints.unscored(seeds)]);
    const toScore = candidates.filter(({ seed }) => unscored.includes(seed));
    let [candidate] = toScore;
    if (why !== null || !candidate) return;
    // Redis answers many batches at once. One for each pass of the event loop lets Slack's events in between.
    await this.#oneAtATime(() => setImmediate());
    const scored: Scored[] = [];
    try {
      try {
        for (candidate of toScore) scored.push(await this.#score(job, run, scorer, candidate));
      } finally {
        await checkpoints.save(scored);
      }
    } catch (error) {
      await this.#fail(job, run, candidate, error);
    }
    if (!(await checkpoints.claimReport(PROGRESS_EVERY_MS))) return;
    const reported = { id: run.id, name: 'run_tournament', conversation: run.conversation };
    await storeProgress(this.deps, reported, { done: await checkpoints.count(), total });
  }

  async #score(job: Job, run: Run, scorer: Scorer, { entrant, seed }: Seeded): Promise<Scored> {
    if (job.stalledCounter > MAX_STALLS)
      throw new Refusal(`${quoted(entrant)} can't be scored: I was interrupted every time I tried.`);
    const scored = scoredSchema.parse(await this.deps.score(scorer, entrant, seed, run.conversation));
    return { ...scored, candidate: entrant.name, seed };
  }

  /** Has the job tried again, or stops the run in this candidate's name. */
  async #fail(job: Job, run: Run, { entrant, seed }: Seeded, error: unknown): Promise<never> {
    const isRefusal = error instanceof Refusal;
    const trace = traceOf(error);
    this.deps.logger[isRefusal ? 'info' : 'warn']({ job: run.id, seed, ...trace }, 'Candidate not scored');
    // BullMQ stores what is thrown, so it gets the kind of error and not its message.
    const kind = trace.code ?? trace.error;
    if (!isRefusal && job.attemptsMade + 1 < MAX_ATTEMPTS) throw new Error(kind);
    const cause = isRefusal
      ? error.message
      : `${quoted(entrant)} can't be scored: it failed ${MAX_ATTEMPTS} times with an error on my side.`;
    const why = `${cause} Retry tries it again, and keeps the scores that I have.`;
    await new Checkpoints(this.deps.redis, run).stop(why);
    throw new UnrecoverableError(kind);
  }
}
