import { z } from 'zod';
import { amendmentSchema } from './amendment.js';
import { codeMapSchema } from './code.js';
import { repoContextSchema } from './repo.js';
import { approvalSchema } from './sign-off.js';
import { specSchema } from './spec.js';

const saidSchema = z.object({ by: z.string(), text: z.string() });

/** One version of a spec, with all else that its documents show. A handed-off one is `spec.json`. */
export const editionSchema = z.object({
  spec: specSchema,
  date: z.iso.date(),
  /** Who confirmed the review. Null for a draft, and in auto mode. */
  confirmedBy: z.string().nullable(),
  approvals: z.array(approvalSchema),
  amendments: z.array(amendmentSchema),
  /** What the last check found and the owner, or auto mode, let pass. */
  warnings: z.array(z.string()),
  /** The openings of the messages that may hold a requirement, and that nobody filed or left out. */
  unfiled: z
    .array(
      saidSchema.extend({
        link: z.string().optional(),
        /** For a retort, what a colleague had just said. */
        after: saidSchema.optional(),
      }),
    )
    .optional(),
  repo: repoContextSchema.nullable(),
  code: codeMapSchema.optional(),
});
export type Edition = z.infer<typeof editionSchema>;
