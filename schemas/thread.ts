import { z } from 'zod';
import { auditEntrySchema } from './audit.js';
import { eventSchema } from './event.js';
import { offerPartSchema } from './message.js';
import { modelRecordSchema } from './model.js';
import { personSchema } from './person.js';

/** A message whose buttons still work. */
const promptSchema = z.object({
  key: z.string(),
  /** A new prompt retires the one before it in the same slot. */
  slot: z.string(),
  topic: z.string(),
  parts: z.array(offerPartSchema),
  /** Messages that held its buttons before it. A late click on one of them counts here. */
  formerKeys: z.array(z.string()).optional(),
  /** The one person who can see it, if it is a private note. */
  onlyFor: z.string().optional(),
  /** The person in whose direct messages it is. */
  directTo: z.string().optional(),
});
export type Prompt = z.infer<typeof promptSchema>;

const runningJobSchema = z.object({
  id: z.string(),
  name: z.string(),
  input: z.unknown(),
  /** Finishes "I couldn't …". Empty for a job that people needn't hear of. */
  doing: z.string(),
  progressKey: z.string().optional(),
  failed: z.boolean().optional(),
});
export type RunningJob = z.infer<typeof runningJobSchema>;

/** What every conversation keeps, whatever its flow. */
export const threadSchema = z.object({
  owner: personSchema,
  ownerSeenAtMs: z.number(),
  movedAtMs: z.number(),
  repo: z.string().nullable(),
  /** Numbers keys and job ids. */
  counter: z.int(),
  prompts: z.array(promptSchema),
  /** Who did what to the latest prompts that were retired, for those who click them late. */
  outcomes: z.array(z.object({ key: z.string(), text: z.string() })),
  /** Every label that has been on offer, so that one typed too late is never filed as an answer. */
  labels: z.array(z.string()),
  jobs: z.array(runningJobSchema),
  /** What the bot is shown to be doing. */
  working: z.object({ key: z.string(), words: z.string() }).optional(),
  audit: z.array(auditEntrySchema),
  /** Absent until a model has been asked. */
  model: modelRecordSchema.optional(),
  /** How many short replies came while the conversation was at its size limit. */
  repliesPastLimit: z.int().optional(),
  /** Its words have been searched for secrets. Those that earlier versions stored haven't. */
  isRedacted: z.boolean().optional(),
  /** While its channel may not see its repository: what has arrived, and what waits to be posted. */
  withheld: z.object({ events: z.array(eventSchema), effects: z.array(z.unknown()) }).optional(),
  /** The prints of messages as they read before an edit, until the flow has taken the edit in. */
  editedOut: z.array(z.number()).optional(),
  /** Who was last told that a deleted message of theirs is erased, and when. */
  toldOfErasure: z.object({ user: z.string(), atMs: z.number() }).optional(),
  cancelled: z.boolean(),
  /** What arrived while it was cancelled, to be handled if it is resumed. */
  held: z.array(eventSchema),
});
export type Thread = z.infer<typeof threadSchema>;
