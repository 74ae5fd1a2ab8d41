import type { JobInput, JobName, JobOutput } from '../schemas/job.js';

export interface JobContext {
  /** The job's id, the same on every attempt. */
  id: string;
  team: string;
  channel: string;
  /** The channel is shared with another organisation. */
  shared: boolean;
  progress(done: number, total: number): Promise<void>;
}

/** Runs one job. It may run twice, and must then give one result. A `Refusal` fails it without a retry. */
export type Processor<Name extends JobName> = (
  input: JobInput<Name>,
  context: JobContext,
) => Promise<JobOutput<Name>>;

export type Processors = { [Name in JobName]: Processor<Name> };
