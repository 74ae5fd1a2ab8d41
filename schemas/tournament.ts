import { z } from 'zod';
import { usageSchema } from './model.js';

export const MAX_CANDIDATES = 10_000;

const seedSchema = z.int().nonnegative();
const nameSchema = z.string().min(1);
const markSchema = z.int().min(1).max(5);

/** `seed` is the position in the input, from 0. */
const candidateSchema = z.object({ candidate: nameSchema, seed: seedSchema, score: z.number() });
export type Candidate = z.infer<typeof candidateSchema>;

/** What scoring one entrant gives: the result of one child job. */
export const scoredSchema = candidateSchema.extend({
  provenance: z.string(),
  /** These three come from a model. `marks` has one for each criterion. */
  reason: z.string().optional(),
  marks: z.array(markSchema).optional(),
  usage: usageSchema.optional(),
});
export type Scored = z.infer<typeof scoredSchema>;

export const candidateScoresSchema = z
  .object({
    candidates: z.array(candidateSchema).min(1, 'expected at least one candidate').max(MAX_CANDIDATES),
    scores: z.array(z.number()),
    provenance: z.array(z.string()),
  })
  .refine(
    ({ candidates, scores, provenance }) =>
      scores.length === candidates.length &&
      provenance.length === candidates.length &&
      candidates.every(({ seed, score }, index) => seed === index && score === scores[index]),
    'expected one candidate, score and provenance for each seed, in order',
  );
export type CandidateScores = z.infer<typeof candidateScoresSchema>;

const matchSchema = z.object({
  left: candidateSchema,
  right: candidateSchema.nullable(),
  winner: candidateSchema,
});
export type Match = z.infer<typeof matchSchema>;

export const bracketResultSchema = z
  .object({
    rounds: z.array(z.array(matchSchema).min(1)),
    winner: candidateSchema,
    selection: z.object({
      winner: seedSchema,
      subset: z.array(seedSchema).length(1),
      losers: z.array(seedSchema),
      scores: z.array(z.number()),
      cleared: z.literal(true),
    }),
  })
  .refine(
    ({ winner, selection }) =>
      selection.winner === winner.seed &&
      selection.subset[0] === winner.seed &&
      selection.scores[winner.seed] === winner.score &&
      selection.losers.length === selection.scores.length - 1,
    'expected a selection that agrees with the winner',
  );
export type BracketResult = z.infer<typeof bracketResultSchema>;

export const winnerResultSchema = z.object({
  winner: nameSchema,
  seed: seedSchema,
  score: z.number(),
  source_port: z.literal('bracket_result'),
});

/**
 * `row` counts from 1: the spreadsheet's row, or the place in a list. `values` follow the scorer: `[score]` for
 * `given` and `discovery`, `[reach, impact, confidence, effort]` for `rice`, one for each column for `weighted`,
 * none for `ballots`, and for `model` its marks, once it has given them.
 */
export const entrantSchema = z.object({
  name: nameSchema,
  row: z.int().positive(),
  values: z.array(z.number()),
  /** Its status, if its tracker counts it as closed. */
  closed: z.string().optional(),
});
export type Entrant = z.infer<typeof entrantSchema>;

export const weightsSchema = z.array(z.object({ column: nameSchema, weight: z.number() }));
export type Weights = z.infer<typeof weightsSchema>;

/** One person's marks, as `vote[seed][criterion]`. Null or missing means not marked. It names nobody. */
const voteSchema = z.array(z.array(markSchema.nullable()));

/** With the entrant and its seed, all that scoring needs. */
export const scorerSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('given') }),
  z.object({ kind: z.literal('rice') }),
  z.object({
    kind: z.literal('weighted'),
    columns: z
      .array(z.object({ name: nameSchema, weight: z.number(), min: z.number(), max: z.number() }))
      .min(1),
  }),
  z.object({ kind: z.literal('discovery'), by: z.enum(['score', 'confidence']) }),
  z.object({ kind: z.literal('ballots'), criteria: z.array(nameSchema).min(1), votes: z.array(voteSchema) }),
  z.object({ kind: z.literal('model'), criteria: z.array(nameSchema).min(1) }),
]);
export type Scorer = z.infer<typeof scorerSchema>;

export interface Judgement {
  reason: string;
  marks: number[];
}

/** A model's answer on one candidate. The reason comes first, so that the marks follow from it. */
export const judgementSchema = (criteriaCount: number): z.ZodType<Judgement> =>
  z.object({ reason: z.string(), marks: z.array(z.literal([1, 2, 3, 4, 5])).length(criteriaCount) });

export const fieldSchema = z.object({
  entrants: z.array(entrantSchema).min(1).max(MAX_CANDIDATES),
  scorer: scorerSchema,
  /** What the reader left out or assumed, as sentences to show with the result. */
  notes: z.array(z.string()).default([]),
});
export type Field = z.infer<typeof fieldSchema>;

/** Equal scores share a rank. */
const standingSchema = candidateSchema.extend({ rank: z.int().positive(), reason: z.string().optional() });
export type Standing = z.infer<typeof standingSchema>;

const analysisSchema = z.object({
  /** The lead over second place: 0 in a tie, null for a field of one. */
  margin: z.object({ over: nameSchema, points: z.number() }).nullable(),
  /** The others with the winner's score. */
  tiedWith: z.array(nameSchema),
  /** Where marks lie far apart, widest first. */
  splits: z.array(
    z.object({ candidate: nameSchema, criterion: nameSchema, low: z.int(), high: z.int(), voters: z.int() }),
  ),
  /** The smallest change of one weight. Scores are level at `threshold`; `winner` won a re-run with `to`. */
  flip: z
    .object({
      column: nameSchema,
      from: z.number(),
      threshold: z.number(),
      to: z.number(),
      winner: nameSchema,
    })
    .nullable(),
});
export type Analysis = z.infer<typeof analysisSchema>;

export const outcomeSchema = z.object({
  candidate_scores: candidateScoresSchema,
  bracket_result: bracketResultSchema,
  winner_result: winnerResultSchema,
  standings: z.array(standingSchema),
  analysis: analysisSchema,
});
export type Outcome = z.infer<typeof outcomeSchema>;
export type Ports = Pick<Outcome, 'candidate_scores' | 'bracket_result' | 'winner_result'>;
