import { z } from 'zod';
import { ANSWERING_JOBS } from './answering.js';
import { AGENT_JOBS } from './agents.js';
import { amendInputShape, amendOutputSchema } from './amend.js';
import { ASK_JOBS } from './asking.js';
import { MAP_JOBS } from './code.js';
import { COLD_READ_JOBS } from './cold-read.js';
import { DIGEST_JOBS } from './digest.js';
import { attachmentSchema } from './event.js';
import { EXPORT_JOBS } from './export.js';
import { handoffInputSchema, sessionSchema } from './handoff-input.js';
import { IMPORT_JOBS } from './import.js';
import { LOOKING_JOBS } from './looking.js';
import { MEMORY_JOBS } from './memory.js';
import { PLAN_JOBS } from './plan.js';
import { PRIVACY_JOBS } from './privacy.js';
import { PUBLISH_JOBS } from './publish.js';
import { READING_JOBS } from './reading.js';
import { repoContextSchema } from './repo.js';
import { GOAL_JOBS } from './goal-jobs.js';
import { PICK_JOBS } from './pick-jobs.js';
import { SIGN_OFF_JOBS } from './sign-off.js';
import { branchResultSchema } from './spec-branch.js';
import { documentsSchema } from './spec-documents.js';
import { TOURNAMENT_JOBS } from './tournament-jobs.js';
import { VERIFY_JOBS } from './verify.js';
import { TICKET_JOBS } from './tickets.js';

const retired = { queue: 'model', input: z.unknown(), output: z.unknown() } as const;

/**
 * Every job that a flow can start. Jobs on the `repo` queue touch a repository or the documents' folder, so
 * only hosts that have those take them.
 */
export const JOBS = {
  scan: { queue: 'repo', input: z.object({ repo: z.string() }), output: repoContextSchema },
  save_documents: {
    queue: 'repo',
    input: sessionSchema.extend({ documents: documentsSchema }),
    output: z.object({ docsDir: z.string() }),
  },
  handoff: {
    queue: 'repo',
    input: handoffInputSchema,
    output: z.discriminatedUnion('status', [
      /** Nothing was written. */
      z.object({ status: z.literal('state_file_exists') }),
      z.object({
        status: z.literal('done'),
        docsDir: z.string(),
        /** Null when there is no repository. */
        git: branchResultSchema.extend({ worktree: z.string() }).nullable(),
        /** The text of `handoff.json`. */
        handoffJson: z.string(),
        /** The names of the agents that suit the spec. */
        agents: z.array(z.string()).optional(),
        /** Who may start the repository's own planner, if it has one. */
        planners: z.array(z.string()).optional(),
        /** The repository lets the spec's branch be pushed. */
        mayPublish: z.boolean().optional(),
      }),
    ]),
  },
  amend: { queue: 'repo', input: handoffInputSchema.extend(amendInputShape), output: amendOutputSchema },
  push: {
    queue: 'repo',
    input: sessionSchema.extend({ repo: z.string(), atMs: z.number() }),
    output: z.object({ branch: z.string() }),
  },
  /** Takes words out of the bot's unpushed commits, and then pushes what an amendment held back. */
  clean_history: {
    queue: 'repo',
    input: sessionSchema.extend({ repo: z.string(), prints: z.array(z.number()), atMs: z.number() }),
    output: z.object({
      /** The branches whose words origin has already, and those in which they lie under someone else's commit. */
      out: z.array(z.string()),
      builtOn: z.array(z.string()),
      pushed: z.boolean(),
      pushError: z.string().nullable(),
    }),
  },
  clean_up: {
    queue: 'repo',
    input: sessionSchema.extend({ repo: z.string() }),
    output: z.object({ removed: z.boolean(), changedFiles: z.array(z.string()) }),
  },
  /** Started with a delay, it wakes the flow. Clocks differ, so the flow checks the time for itself. */
  timer: { queue: 'work', input: z.object({ dueAtMs: z.number() }), output: z.object({}) },
  /** `by` is the id of the owner who confirmed it. Uploads are in the data folder, hence the queue. */
  delete_data: { queue: 'repo', input: z.object({ by: z.string() }), output: z.null() },
  /** Sends files to Slack's file host, where nobody sees them yet. */
  stage_files: {
    queue: 'work',
    input: z.object({ files: z.array(attachmentSchema) }),
    output: z.object({ fileIds: z.array(z.string()) }),
  },
  /** Format 1 queued these. They now only wake the thread. */
  draft_documents: retired,
  apply_edit: retired,
  consult: retired,
  ...READING_JOBS,
  ...LOOKING_JOBS,
  ...COLD_READ_JOBS,
  ...MAP_JOBS,
  ...ASK_JOBS,
  ...IMPORT_JOBS,
  ...PLAN_JOBS,
  ...PUBLISH_JOBS,
  ...EXPORT_JOBS,
  ...TICKET_JOBS,
  ...VERIFY_JOBS,
  ...MEMORY_JOBS,
  ...ANSWERING_JOBS,
  ...SIGN_OFF_JOBS,
  ...PRIVACY_JOBS,
  ...PICK_JOBS,
  ...GOAL_JOBS,
  ...DIGEST_JOBS,
  ...AGENT_JOBS,
  ...TOURNAMENT_JOBS,
} as const satisfies Record<
  string,
  { queue: 'repo' | 'work' | 'tournament' | 'model'; input: z.ZodType; output: z.ZodType }
>;

export type JobName = keyof typeof JOBS;
export type JobInput<Name extends JobName> = z.infer<(typeof JOBS)[Name]['input']>;
export type JobOutput<Name extends JobName> = z.infer<(typeof JOBS)[Name]['output']>;
