import { z } from 'zod';
import { attachmentSchema, startEventSchema } from './event.js';
import { messageSchema } from './message.js';

export type Attachment = z.infer<typeof attachmentSchema>;

/**
 * Cosmetic: shows that the bot is working, or with no `words` that it is done. The latest stands.
 * Where Slack refuses its status indicator, a note is posted under `key`.
 */
export const workingSchema = z.object({ type: z.literal('working'), key: z.string(), words: z.string() });
export type Working = z.infer<typeof workingSchema>;

/** Every `key` and `id` here is `<conversation id>.<number>`, so it also names its conversation. */
export const effectSchema = z.discriminatedUnion('type', [
  /** In the thread. A conversation that has no thread yet gets this message as its root. */
  z.object({ type: z.literal('post'), key: z.string(), message: messageSchema }),
  /** Cosmetic: later updates of one key replace earlier ones, and none holds up a post. */
  z.object({ type: z.literal('update'), key: z.string(), message: messageSchema }),
  /** Cosmetic too: deletes a message, in place of any update of it that is still waiting. */
  z.object({ type: z.literal('remove'), key: z.string() }),
  workingSchema,
  /** In the thread, seen by one person. */
  z.object({ type: z.literal('whisper'), key: z.string(), user: z.string(), message: messageSchema }),
  /** In one person's direct messages. */
  z.object({ type: z.literal('direct'), key: z.string(), user: z.string(), message: messageSchema }),
  z.object({
    type: z.literal('upload'),
    key: z.string(),
    files: z.array(attachmentSchema).min(1),
    /** The files' ids, if Slack's file host has them already. */
    staged: z.array(z.string()).optional(),
  }),
  z.object({
    type: z.literal('job'),
    id: z.string(),
    name: z.string(),
    input: z.unknown(),
    delayMs: z.number().optional(),
  }),
  /** Opens another conversation, in a new thread of the same channel. */
  z.object({ type: z.literal('start'), id: z.string(), event: startEventSchema }),
]);
export type Effect = z.infer<typeof effectSchema>;
