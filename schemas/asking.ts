import { z } from 'zod';
import { partSchema } from './message.js';
import { personSchema } from './person.js';

/** A question that waits for one person. Whether it has been answered follows from the thread's changes. */
const referralSchema = z.object({
  number: z.int(),
  /** A `skip` change closed it, and left an open question in the spec. Undoing that takes it back. */
  question: z.string(),
  /** The message that put the question in the thread, and what it said above the question. */
  message: z.object({ key: z.string(), topic: z.string(), above: z.array(partSchema).optional() }),
  by: personSchema,
  to: personSchema,
  /** What the asker wrote after the name. */
  remark: z.string(),
  atMs: z.number(),
  /** What they were sent. It is never worded anew, since they may have lost the channel by then. */
  directs: z.array(z.object({ key: z.string(), parts: z.array(partSchema) })),
  reminded: z.boolean().optional(),
  /** The last message to them wasn't sent. */
  unreached: z.boolean().optional(),
  /** They have said that a reply of theirs was for the question on screen, and aren't asked that again. */
  joinedIn: z.boolean().optional(),
  ended: z.enum(['handed_back', 'passed_on', 'withdrawn']).optional(),
});
export type Referral = z.infer<typeof referralSchema>;

const wordsSchema = z.object({ text: z.string(), by: personSchema, ts: z.string().optional() });

/** An answer to a referral. One from a form or a direct message is quoted in the thread under `key`. */
const responseSchema = wordsSchema.extend({
  question: z.string(),
  key: z.string().optional(),
  directTs: z.string().optional(),
});
export type ReferralAnswer = z.infer<typeof responseSchema>;

export const askingSchema = z.object({
  /** The referrals, under the name that stored threads have. */
  parked: z.array(referralSchema),
  /** Not filed yet: the quotation is on its way to the thread, or the handoff is being written. */
  arriving: z.array(responseSchema),
  /** Filed from a direct message, whose edits must find the quotation. */
  relayed: z.array(responseSchema),
  /** Replies whose authors have been asked which question they meant. */
  unplaced: z.array(wordsSchema),
});
export type Asking = z.infer<typeof askingSchema>;

export const ASK_JOBS = {
  check_sight: {
    queue: 'work',
    input: z.object({ user: z.string(), number: z.int(), reminder: z.boolean() }),
    /** `canSee` is null when Slack didn't say. */
    output: z.object({ canSee: z.boolean().nullable(), atMs: z.number() }),
  },
} as const;
