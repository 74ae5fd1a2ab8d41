import { z } from 'zod';
import { queuedJobSchema } from './stored.js';

export const conversationIdSchema = z.string().regex(/^[0-9a-f]{16}$/);

/** What every format's first line has, so that any version can tell a newer file from a damaged one. */
export const headerSchema = z.object({
  type: z.literal('header'),
  app: z.literal('discover-bot'),
  format: z.int().min(1),
  createdAt: z.string(),
});

const named = z.object({ name: z.string(), expiresAtMs: z.number().optional() });

const storedKeySchema = z.discriminatedUnion('is', [
  named.extend({ is: z.literal('string'), value: z.string() }),
  named.extend({ is: z.literal('hash'), value: z.record(z.string(), z.string()) }),
  named.extend({ is: z.enum(['list', 'set']), value: z.array(z.string()) }),
  /** Each member with its score. */
  named.extend({ is: z.literal('zset'), value: z.record(z.string(), z.string()) }),
]);
/** A Redis key. Its name has no `discover:`, so a file can't write outside the bot's own keys. */
export type StoredKey = z.infer<typeof storedKeySchema>;

const conversationEntrySchema = z.object({
  type: z.literal('conversation'),
  id: conversationIdSchema,
  /** It has work left, and isn't paused until its next event. */
  due: z.boolean(),
  keys: z.array(storedKeySchema),
  /** The unfinished jobs that it waits for, each with the earliest time that it may run. */
  jobs: z.array(queuedJobSchema.extend({ dueAtMs: z.number() })),
});
export type ConversationEntry = z.infer<typeof conversationEntrySchema>;

export const entrySchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('key'), key: storedKeySchema }),
  conversationEntrySchema,
]);
export type Entry = z.infer<typeof entrySchema>;

export const trailerSchema = z.object({ type: z.literal('trailer'), count: z.int(), sha256: z.string() });
