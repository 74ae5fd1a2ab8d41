import type { Job } from 'bullmq';
import type { JobInput, JobName, JobOutput } from '../schemas/job.js';
import type { TOURNAMENT_JOBS } from '../schemas/tournament-jobs.js';

export interface JobContext {
  /** The job's id, the same on every attempt. */
  id: string;
  conversation: string;
  team: string;
  channel: string;
  /** The channel is shared with another organisation. */
  shared: boolean;
  progress(done: number, total: number): Promise<void>;
}

/** For a job that keeps data under its conversation, or that is the parent of other jobs. */
export interface ParentContext extends JobContext {
  job: Job;
  /** `clear` runs once the job's outcome is in the inbox: until then, the job may run again and need its data. */
  afterOutcome(clear: (succeeded: boolean) => Promise<void>): void;
}

/** Runs one job. It may run twice, and must then give one result. A `Refusal` fails it without a retry. */
export type Processor<Name extends JobName> = (
  input: JobInput<Name>,
  context: [Name] extends [keyof typeof TOURNAMENT_JOBS] ? ParentContext : JobContext,
) => Promise<JobOutput<Name>>;

export type Processors = { [Name in JobName]: Processor<Name> };
