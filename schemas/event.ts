import { z } from 'zod';
import { agentRequestSchema } from './builders.js';
import { personSchema } from './person.js';

/** A file that someone handed over. A job downloads it. */
export const fileRefSchema = z.object({ id: z.string(), name: z.string() });
export type FileRef = z.infer<typeof fileRefSchema>;

/** A file that the bot attaches. */
export const attachmentSchema = z.object({ name: z.string(), content: z.string() });

/** When the event reached the service, in milliseconds. Flows read no other clock. */
const timed = z.object({
  atMs: z.number(),
  /** The ids of those whose words lost a secret as it was stored. Empty if its author said that it holds none. */
  secretsOf: z.array(z.string()).optional(),
});
const acted = timed.extend({ by: personSchema });

export const startEventSchema = acted.extend({
  type: z.literal('start'),
  flow: z.string(),
  /** The flow's own request, which its schema parses. */
  request: z.unknown(),
  /** The name of a repository that the channel may use. */
  repo: z.string().nullable(),
  /** The message that asked for it. A slash command has none. */
  ts: z.string().optional(),
  files: z.array(fileRefSchema),
});
export type StartEvent = z.infer<typeof startEventSchema>;

const written = acted.extend({
  ts: z.string(),
  /** Plain text: entities decoded, links unwrapped, people as `@Name`, and the bot's own mention removed. */
  text: z.string(),
  /** The people mentioned, in order, without the bot. */
  mentions: z.array(personSchema),
  /** The names of the authors of what it forwards, and of the people whom they mention. */
  quoted: z.array(z.string()).optional(),
  /** The message starts with a colleague's mention. */
  toColleague: z.boolean(),
  /** The message mentions the bot. */
  toBot: z.boolean().optional(),
});

export const replyEventSchema = written.extend({ type: z.literal('reply'), files: z.array(fileRefSchema) });
export type ReplyEvent = z.infer<typeof replyEventSchema>;

const clickEventSchema = acted.extend({
  type: z.literal('click'),
  /** The key of the message that held the button. */
  key: z.string(),
  button: z.string(),
  /** What was entered, by field, if the button opened a form. */
  values: z.record(z.string(), z.string()).optional(),
  /** The people chosen and the files attached in that form. */
  people: z.array(personSchema).optional(),
  files: z.array(fileRefSchema).optional(),
});
export type ClickEvent = z.infer<typeof clickEventSchema>;

/** From a coding agent, under its token's name. */
const agentEventSchema = timed.extend({
  type: z.literal('agent'),
  from: z.string(),
  request: agentRequestSchema,
});
export type AgentEvent = z.infer<typeof agentEventSchema>;

const fromJob = timed.extend({ id: z.string(), name: z.string() });

export const eventSchema = z.discriminatedUnion('type', [
  startEventSchema,
  replyEventSchema,
  clickEventSchema,
  agentEventSchema,
  written.extend({ type: z.literal('edited') }),
  /** Quotations of the message can be found by its `prints`. */
  timed.extend({ type: z.literal('deleted'), ts: z.string(), prints: z.array(z.number()).optional() }),
  /** The operator asks for one person's words to be erased. */
  timed.extend({ type: z.literal('erase'), user: z.string() }),
  /** The channel may not see this effect now, and the outbox went on without it. */
  timed.extend({ type: z.literal('withheld'), effect: z.unknown() }),
  /** Slack's file host didn't take these files, and the outbox went on without them. */
  timed.extend({ type: z.literal('upload_stalled'), files: z.array(attachmentSchema).min(1) }),
  /** Sent once a job has run for two seconds, and again, spaced out, when it reports how far it is. */
  fromJob.extend({
    type: z.literal('job_progress'),
    done: z.number().optional(),
    total: z.number().optional(),
  }),
  fromJob.extend({ type: z.literal('job_done'), result: z.unknown() }),
  /** `error` is written for the people in the thread. */
  fromJob.extend({ type: z.literal('job_failed'), error: z.string() }),
]);
export type Event = z.infer<typeof eventSchema>;
