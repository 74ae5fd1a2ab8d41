import { z } from 'zod';
import { usageSchema } from './model.js';
import { locationSchema } from './ranking.js';
import { discoverySourceSchema } from './pick-jobs.js';
import { entrantSchema, fieldSchema, outcomeSchema, scorerSchema, weightsSchema } from './tournament.js';

/** A result lists this many standings and tied names. The attached standings have them all. */
export const STANDINGS_KEPT = 32;
export const STANDINGS_SHOWN = 10;

const handleSchema = z.string().regex(/^[a-f0-9]+$/);
const scorerKindSchema = z.enum(['given', 'rice', 'weighted', 'discovery', 'ballots', 'model']);

/** A file of candidates as it was read. It is parsed again for each run, since weights change what it means. */
export const storedFieldSchema = z.object({
  name: z.string(),
  text: z.string(),
  location: locationSchema.nullable(),
});
export type StoredField = z.infer<typeof storedFieldSchema>;

/** What a thread needs to know of a field that stays in Redis. */
const fieldSummarySchema = z.object({
  /** Names the field within the conversation that read it. */
  handle: handleSchema,
  /** The file's name or path, or the company of a discovery file. */
  title: z.string(),
  /** `ballots` for a file of plain names, which is run inline once people have voted. */
  scorer: scorerKindSchema,
  count: z.int(),
  /** The first `STANDINGS_KEPT` entrants. */
  names: z.array(z.string()),
  /** For `weighted`, the columns that need a weight. */
  columns: z.array(z.string()),
  notes: z.array(z.string()),
  /** Null unless it is a discovery file. */
  location: locationSchema.nullable(),
});

const standingsSchema = outcomeSchema.shape.standings;

const resultSchema = z.object({
  scorer: scorerKindSchema,
  count: z.int(),
  winner: standingsSchema.element,
  /** The first `STANDINGS_KEPT`, best first. */
  standings: standingsSchema,
  /** For each of those, its figure for each criterion or column, in words. Empty where the score has no parts. */
  figures: z.array(z.string()).optional(),
  /** The scorer in words, to follow "by". */
  scoredBy: z.string(),
  /** What the bracket hides, as sentences. */
  findings: z.array(z.string()),
  /** Drawn for a fixed-width font. */
  bracket: z.string(),
  /** The first `STANDINGS_KEPT` of the `tiedCount` others with the winner's score. */
  tiedWith: z.array(z.string()),
  tiedCount: z.int(),
  /** What a model's scores cost. */
  usage: usageSchema.optional(),
  notes: z.array(z.string()),
  /** `standings.csv`, for a long list `figures.csv`, then each port's file. */
  files: z.array(z.object({ name: z.string(), content: z.string() })),
});
export type TournamentResult = z.infer<typeof resultSchema>;

/** `id` is the `run_tournament` job's. `digest` is of the field with its scorer, so Retry has the same one. */
const runSchema = z.object({ id: z.string(), conversation: z.string(), digest: z.string() });
export type Run = z.infer<typeof runSchema>;

/** The join wakes for every chunk, so it leaves each entrant to be checked by its own job. */
export const joinJobSchema = z.object({
  run: runSchema,
  field: z.object({ scorer: scorerSchema, entrants: z.custom<unknown[]>(Array.isArray) }),
});

const seededSchema = z.object({ entrant: entrantSchema, seed: z.int() });
export type Seeded = z.infer<typeof seededSchema>;
const childShape = { run: runSchema, scorer: scorerSchema, total: z.int() };

/** The second shape is that of the jobs that an earlier version queued. */
export const batchJobSchema = z.union([
  z.object({ ...childShape, candidates: z.array(seededSchema) }),
  seededSchema
    .extend(childShape)
    .transform(({ entrant, seed, ...child }) => ({ ...child, candidates: [{ entrant, seed }] })),
]);

export const TOURNAMENT_JOBS = {
  read_field: {
    queue: 'repo',
    input: z.object({ source: discoverySourceSchema }),
    output: fieldSummarySchema,
  },
  run_tournament: {
    queue: 'tournament',
    input: z.discriminatedUnion('kind', [
      /** `weights` is empty unless the scorer is `weighted`. */
      z.object({ kind: z.literal('stored'), handle: handleSchema, weights: weightsSchema }),
      z.object({ kind: z.literal('inline'), field: fieldSchema }),
    ]),
    output: resultSchema,
  },
} as const;
