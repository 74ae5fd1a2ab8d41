import { z } from 'zod';

const positionSchema = z.object({ names: z.array(z.string()), text: z.string(), facts: z.array(z.string()) });

/** What people did about disagreements. Each entry counts for as long as its answer isn't undone. */
export const conflictsSchema = z.object({
  /** Answers that were given against a statement, which `line` follows through its rewordings. */
  objections: z.array(z.object({ answer: z.string(), line: z.string() })),
  rulings: z.array(
    z.object({
      answer: z.string(),
      conflict: z.string(),
      sides: z.array(positionSchema),
      /** The side that was kept. Null when both hold. */
      kept: z.number().nullable(),
    }),
  ),
  /** The key of the conflict whose message is on offer. */
  shown: z.string().nullable(),
  /** Its two views as they were worded then, so that nobody decides on words that have changed. */
  said: z.string().optional(),
});
export type Conflicts = z.infer<typeof conflictsSchema>;
