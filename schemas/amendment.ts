import { z } from 'zod';

const ids = z.array(z.string().max(40));

/** One amendment, as `state.json` and the documents list it. */
export const amendmentSchema = z.object({
  number: z.int().min(1),
  date: z.iso.date(),
  /** Who opened it, and who confirmed it. */
  by: z.array(z.string()),
  added: ids,
  changed: ids,
  removed: ids,
  /** The topics of the changes that have no id. */
  topics: z.array(z.string()),
  /** Those of them in which lines were only removed. */
  removedFrom: z.array(z.string()).optional(),
  /** Digests of the documents that it supersedes, by which `adopt` knows a copy that nobody has edited. */
  supersedes: z.array(z.string()),
});
export type Amendment = z.infer<typeof amendmentSchema>;
