import { z } from 'zod';
import { specSchema } from './spec.js';
import { amendmentSchema } from './amendment.js';
import { branchResultSchema } from './spec-branch.js';
import { documentsSchema, traceabilitySchema } from './spec-documents.js';

const writtenSchema = z.object({ documents: documentsSchema, traceability: traceabilitySchema });

/** What the `amend` job needs besides a handoff's input. */
export const amendInputShape = {
  before: writtenSchema,
  /** The spec as it was, by which the built-in planner's words are known. */
  specBefore: specSchema.optional(),
  /** All of them. The last is the one to write. */
  amendments: z.array(amendmentSchema).min(1),
  atMs: z.number(),
  /** The prints of words that were taken back. With these, nothing is pushed. */
  takenBack: z.array(z.number()).optional(),
  prefer: z.enum(['amendment', 'hand']).optional(),
};

export const amendOutputSchema = z.discriminatedUnion('status', [
  /** Nothing was written. */
  z.object({ status: z.literal('clash'), files: z.array(z.string()) }),
  z.object({
    status: z.literal('done'),
    /** As they are on disk. */
    documents: documentsSchema,
    handoffJson: z.string(),
    git: branchResultSchema.nullable(),
    /** The documents that hold hand edits too. */
    merged: z.array(z.string()),
    /** Where hand-edited documents were copied to. */
    copies: z.array(z.string()),
    /** Null until there is a plan. */
    tasks: z
      .object({
        json: z.string(),
        flagged: z.array(z.object({ id: z.string(), status: z.string(), ids: z.array(z.string()) })),
        /** Stories and criteria that no task covers. */
        uncovered: z.array(z.string()),
      })
      .nullable(),
  }),
]);
