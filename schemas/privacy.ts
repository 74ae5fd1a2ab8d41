import { z } from 'zod';
import { personSchema } from './person.js';

/** Why someone can't own a conversation or approve its spec. */
export const unfitSchema = z.enum(['guest', 'external', 'bot', 'deactivated', 'unseen']);
export type Unfit = z.infer<typeof unfitSchema>;

/** One message, or all of one person's. */
export const goneSchema = z.union([z.object({ ts: z.string() }), z.object({ user: z.string() })]);
export type Gone = z.infer<typeof goneSchema>;

export const PRIVACY_JOBS = {
  /** `person` is the heir to `owner` or, when `by` wants to take over, the owner. With `isOffer`, `by` hasn't asked to. */
  check_owner: {
    queue: 'work',
    input: z.object({
      by: personSchema,
      person: personSchema,
      owner: z.string(),
      isOffer: z.boolean().optional(),
    }),
    output: z.object({ person: personSchema, unfit: unfitSchema.nullable() }),
  },
  /** Takes words out of all that lies outside the conversation's state. It knows them only by their `prints`. */
  purge_words: {
    queue: 'work',
    input: z.object({
      /** Absent for an edit, whose message stays. */
      gone: goneSchema.optional(),
      prints: z.array(z.number()),
      /** Whom to tell when it is done. */
      author: z.string().optional(),
    }),
    /** The names of the attachments that it deleted. */
    output: z.object({ files: z.array(z.string()) }),
  },
} as const;
