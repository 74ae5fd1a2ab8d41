import { DelayedError, type Job } from 'bullmq';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';

/** How many jobs of one lane a process runs at once. */
export const LANE_WIDTH = 8;
/** A job that found its lane full is called back when there is room, or after this if its caller has died. */
const LOOK_AGAIN_MS = 5000;
const MAX_FULL_LANES = 1000;

const namesRepo = z.object({ repo: z.string() }).transform(({ repo }) => repo);
const locatesRepo = z.object({ location: namesRepo }).transform(({ location }) => location);
/** Where the inputs of the `repo` queue's jobs name their repository. */
const repoSchema = z.union([
  namesRepo,
  locatesRepo,
  z.object({ project: namesRepo }).transform(({ project }) => project),
  z.object({ source: z.union([namesRepo, locatesRepo]) }).transform(({ source }) => source),
]);
const ownerSchema = z.object({ conversation: z.string(), input: z.unknown() });

/**
 * The jobs that would hang together: those of one kind on one repository, and otherwise those of one conversation.
 * The kind keeps a repository's git remote, forge, tracker and planner apart.
 */
export function laneOf({ queueName, name, data }: Pick<Job, 'queueName' | 'name' | 'data'>): string {
  const { conversation, input } = ownerSchema.parse(data);
  const repo = queueName === 'repo' ? repoSchema.safeParse(input).data : undefined;
  return repo === undefined ? `${queueName}:${conversation}` : `${name}:${repo}`;
}

/** Keeps any one lane from taking a queue's slots. What doesn't fit waits in Redis, where it holds none. */
export class Lanes {
  readonly #running = new Map<string, number>();
  /** By lane, then by id, in the order that they came. */
  readonly #waiting = new LRUCache<string, Map<string | undefined, Job>>({
    max: MAX_FULL_LANES,
    ttl: 2 * LOOK_AGAIN_MS,
    ttlAutopurge: true,
  });

  async run(job: Job, work: () => Promise<void>): Promise<void> {
    const lane = laneOf(job);
    if (this.#countIn(lane) >= LANE_WIDTH) {
      await job.moveToDelayed(Date.now() + LOOK_AGAIN_MS, job.token);
      this.#waiting.set(lane, (this.#waiting.get(lane) ?? new Map()).set(job.id, job));
      if (this.#countIn(lane) < LANE_WIDTH) await this.#callNext(lane);
      throw new DelayedError();
    }
    this.#waiting.get(lane)?.delete(job.id);
    this.#running.set(lane, this.#countIn(lane) + 1);
    try {
      await work();
    } finally {
      if (this.#countIn(lane) === 1) this.#running.delete(lane);
      else this.#running.set(lane, this.#countIn(lane) - 1);
      await this.#callNext(lane);
    }
  }

  #countIn(lane: string): number {
    return this.#running.get(lane) ?? 0;
  }

  async #callNext(lane: string): Promise<void> {
    const waiting = this.#waiting.get(lane);
    for (const [id, job] of waiting ?? []) {
      waiting?.delete(id);
      try {
        return await job.promote();
      } catch {
        // Another process has taken it, or it was deleted.
      }
    }
  }
}
