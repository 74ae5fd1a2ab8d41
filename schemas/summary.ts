import { z } from 'zod';
import { locationSchema } from './ranking.js';

/** What lists of open work show of a conversation, without loading its state. */
export const summarySchema = z.object({
  title: z.string(),
  status: z.enum(['waiting', 'working', 'parked', 'done', 'cancelled']),
  /** Plain words for where it stands, such as "question 4, on users". */
  stage: z.string(),
  owner: z.string(),
  /** The repository that it draws on. Earlier versions left it out. */
  repo: z.string().nullable().optional(),
  /** The people whose move it is. */
  waitingOn: z.array(z.string()),
  /** Questions that wait for one person, even once the rest is done. `key` is the direct message that they got. */
  asks: z
    .array(
      z.object({
        number: z.int(),
        user: z.string(),
        by: z.string(),
        about: z.string(),
        sinceMs: z.number(),
        key: z.string().optional(),
      }),
    )
    .optional(),
  /** Its owner lets coding agents reach it, even in a private channel. */
  isOpenToAgents: z.boolean().optional(),
  /** When it last moved on. */
  sinceMs: z.number(),
  /** For a table of targets: its discovery file, its first candidate's title, and its last Change or Defer. */
  table: z.object({ location: locationSchema, top: z.string(), keptAtMs: z.number().optional() }).optional(),
});
export type Summary = z.infer<typeof summarySchema>;
