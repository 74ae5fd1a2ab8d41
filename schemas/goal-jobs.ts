import { z } from 'zod';

export const dimensionSchema = z.enum(['functionality', 'ppa', 'scope', 'verification']);
export type Dimension = z.infer<typeof dimensionSchema>;

/** A project's root: a folder inside a repository, where '' is the repository's own root. */
const projectSchema = z.object({ repo: z.string(), folder: z.string() });

/** A `goal.md` that is already there. `digest` is of its bytes. */
const goalFileSchema = z.object({ text: z.string(), digest: z.string() });

/** What a scan learned of a hardware project. */
export const goalContextSchema = z.object({
  project: projectSchema,
  /** One paragraph. Empty if the project says nothing of itself. */
  summary: z.string(),
  /** What its README and documents name, as written there: "200 MHz on N28". Never a fact until someone agrees. */
  mentions: z.array(z.object({ aspect: z.string(), text: z.string(), file: z.string() })),
  /** The names of the blocks under `rtl/`. */
  blocks: z.array(z.string()),
  existing: goalFileSchema.nullable(),
  /** The team's own questions, and the text that they came from. */
  rubric: z
    .object({ questions: z.partialRecord(dimensionSchema, z.array(z.string())), text: z.string() })
    .nullable(),
});
export type GoalContext = z.infer<typeof goalContextSchema>;

export const GOAL_JOBS = {
  /** Finds the project, reads it, and saves the request under `.rat/audit/` if that is there. */
  scan_hardware: {
    queue: 'repo',
    input: z.object({
      repo: z.string(),
      /** The command named it with `repo:`, so nothing else may choose the project's root. */
      repoIsNamed: z.boolean(),
      request: z.string(),
      atMs: z.number(),
    }),
    output: goalContextSchema,
  },
  write_goal: {
    queue: 'repo',
    input: z.object({
      /** Null writes it under the documents' root. */
      project: projectSchema.nullable(),
      text: z.string(),
      /** The digest of the file that this one may replace. */
      replaces: z.string().nullable(),
      atMs: z.number(),
    }),
    output: z.discriminatedUnion('status', [
      /** Another file is there now, and nothing was written. */
      z.object({ status: z.literal('changed'), existing: goalFileSchema }),
      z.object({
        status: z.literal('written'),
        /** Absolute. */
        path: z.string(),
        commit: z
          .object({ branch: z.string(), pushed: z.boolean(), pushError: z.string().nullable() })
          .nullable(),
      }),
    ]),
  },
} as const;
