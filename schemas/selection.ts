import { z } from 'zod';
import { numberFrom, targetIdSchema } from './discovery.js';

/** `selection.json`. The rules that span fields or files are in `src/discovery/selection.ts`. */
export const selectionSchema = z.object({
  schema_version: z.preprocess(numberFrom, z.literal(1)),
  discovery_path: z.string().trim(),
  selected_target_id: targetIdSchema.nullish(),
  selection_status: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['selected', 'skipped'])),
  selection_rationale: z.string().trim().nullish(),
  selected_at: z
    .string()
    .trim()
    // As Python and strftime write it: a space for the T, and an offset with no colon.
    .transform((time) => time.replace(' ', 'T').replace(/([+-]\d\d)(\d\d)$/, '$1:$2'))
    .pipe(z.iso.datetime({ offset: true, error: 'expected an ISO 8601 time, such as 2026-04-30T14:30:00Z' })),
  selected_by: z.string().nullish().catch(null),
});
export type Selection = z.infer<typeof selectionSchema>;
