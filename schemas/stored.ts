import { z } from 'zod';
import { compiled } from './compiled.js';
import { workingSchema } from './effect.js';
import { messageSchema } from './message.js';
import { summarySchema } from './summary.js';

/** The format of everything that a conversation keeps in Redis. */
export const FORMAT_VERSION = '2';
/** A conversation in an earlier format is upgraded by its next turn. */
export const READABLE_FORMATS = ['1', FORMAT_VERSION];

/** Text that holds JSON of this schema. */
export function json<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>, string> {
  return z.string().transform((text, context) => {
    try {
      return compiled(schema).parse(JSON.parse(text));
    } catch {
      context.addIssue('Not the JSON that was expected');
      return z.NEVER;
    }
  });
}

/** The `<channel> <ts>` of a message that the bot has posted. */
export const postedSchema = z.string().transform((value) => {
  const [channel = '', ts = ''] = value.split(' ');
  return { channel, ts };
});
export type Posted = z.infer<typeof postedSchema>;

/** A conversation's hash. Beside these it has its state's fields, a `posted:<key>` for each message, and the scripts' own. */
export const recordSchema = z.object({
  version: z.string(),
  team: z.string(),
  channel: z.string(),
  shared: z.stringbool(),
  openedAtMs: z.coerce.number(),
  thread: z.string().optional(),
  /** Both are kept only until the root is posted. */
  responseUrl: z.string().optional(),
  typed: z.string().optional(),
  /** These three are set by the first event. */
  flow: z.string().optional(),
  summary: json(summarySchema).optional().catch(undefined),
  /** Everyone who has owned the conversation or been waited on. */
  people: json(z.array(z.string())).catch([]),
  /** The thread has been told that the state can't be read. */
  reported: z.stringbool().default(false),
});
export type ConversationRecord = z.infer<typeof recordSchema>;

/** How far the first effect in the outbox got, for whoever tries it next. */
export const progressSchema = json(
  z.object({
    /** Uploaded, and perhaps shared. */
    fileIds: z.array(z.string()).optional(),
    /** Slack refused the table or the upload, so it goes out as text. */
    asText: z.boolean().optional(),
  }),
);
export type Progress = z.infer<typeof progressSchema>;

/** The status, and work on messages already posted. It has a lease of its own, so it never holds up a turn. */
export const choreSchema = json(
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('update'), key: z.string(), message: messageSchema }),
    z.object({ type: z.literal('remove'), key: z.string() }),
    z.object({ type: z.literal('delete'), channel: z.string(), ts: z.string() }),
    workingSchema,
  ]),
);
export type Chore = z.infer<typeof choreSchema>;

/** An event or effect that the conversation went on without. `item` is its JSON, untouched. */
export const asideSchema = z.object({
  kind: z.enum(['event', 'effect']),
  item: z.string(),
  reason: z.string(),
  atMs: z.number(),
});
export type Aside = z.infer<typeof asideSchema>;

/** The data of a BullMQ job that a flow started. */
export const queuedJobSchema = z.object({
  id: z.string(),
  name: z.string(),
  input: z.unknown(),
  conversation: z.string(),
  team: z.string(),
  channel: z.string(),
  shared: z.boolean(),
});
export type QueuedJob = z.infer<typeof queuedJobSchema>;
