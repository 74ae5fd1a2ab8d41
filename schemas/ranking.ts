import { z } from 'zod';

/** Where a discovery file is: a path from a repository's root, or with no repository, from the data folder. */
export const locationSchema = z.object({ repo: z.string().nullable(), path: z.string() });
export type Location = z.infer<typeof locationSchema>;

/** Null where the file gives no level that has a weight. */
const factorSchema = z.object({ level: z.string(), weight: z.number() }).nullable();

export const targetSchema = z.object({
  /** Null for a target that is hidden. */
  rank: z.int().nullable(),
  id: z.string(),
  title: z.string(),
  confidence: z.number(),
  /** The booth-aha score. Null in a ranking by confidence, and for a target that lacks a factor. */
  score: z.number().nullable(),
  /** These five are empty where the file says nothing. */
  kind: z.string(),
  rationale: z.string(),
  differentiation: z.string(),
  competition: z.string(),
  surface: z.string(),
  factors: z.object({ iu: factorSchema, pop: factorSchema, ts: factorSchema }),
});
export type Target = z.infer<typeof targetSchema>;

/** A discovery file as it is shown. */
export const rankingSchema = z.object({
  company: z.string(),
  verdict: z.enum(['BUILD', 'SKIP', 'AMBIGUOUS']),
  mode: z.enum(['consume', 'produce']).nullable(),
  sortedBy: z.enum(['confidence', 'score']),
  candidates: z.array(targetSchema),
  hidden: z.array(targetSchema),
  warnings: z.array(z.string()),
  skipReason: z.string(),
  /** One line each. A bare `true` in the file gives one line that says so. */
  searchAttempted: z.array(z.string()),
  subBrands: z.array(z.object({ name: z.string(), hint: z.string() })),
  guidance: z.string(),
});
export type Ranking = z.infer<typeof rankingSchema>;

/** A `selection.json` that is already there. `digest` is of its bytes. */
export const standingSelectionSchema = z.object({
  digest: z.string(),
  status: z.enum(['selected', 'skipped', 'unreadable']),
  targetId: z.string().nullable(),
  rationale: z.string().nullable(),
  by: z.string().nullable(),
  at: z.string().nullable(),
});
export type StandingSelection = z.infer<typeof standingSelectionSchema>;

/** A `BUILD` run that has no selection. */
export const pendingRunSchema = z.object({
  location: locationSchema,
  slug: z.string(),
  company: z.string(),
  /** The title of its first candidate. */
  top: z.string(),
  atMs: z.number(),
});
export type PendingRun = z.infer<typeof pendingRunSchema>;
