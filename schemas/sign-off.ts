import { z } from 'zod';
import { personSchema } from './person.js';
import { unfitSchema } from './privacy.js';

export const approvalSchema = z.object({ by: personSchema, version: z.string(), atMs: z.number() });
export type Approval = z.infer<typeof approvalSchema>;

export const signOffSchema = z.object({
  approvers: z.array(personSchema).default([]),
  /** What is at the sign-off. Null again once it changes. */
  round: z
    .object({
      version: z.string(),
      /** Of the latest message that asked for approval. */
      key: z.string().optional(),
    })
    .nullable()
    .default(null),
  /** Given to the version of the round. */
  approvals: z.array(approvalSchema).default([]),
  /** The ids of those who asked for changes, and haven't approved since. */
  objectors: z.array(z.string()).default([]),
});
export type SignOff = z.infer<typeof signOffSchema>;

export const SIGN_OFF_JOBS = {
  check_approvers: {
    queue: 'work',
    input: z.object({ by: personSchema, people: z.array(personSchema) }),
    output: z.object({
      refused: z.array(z.object({ name: z.string(), why: unfitSchema })),
      /** As Slack describes them now. */
      accepted: z.array(personSchema),
    }),
  },
} as const;
