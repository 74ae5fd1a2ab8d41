import { z } from 'zod';
import { personSchema } from './person.js';

/** The pages of the review that are confirmed, by a digest of what they said. A change gives a new digest. */
export const confirmedSchema = z.array(
  z.object({ digest: z.string(), by: z.string(), person: personSchema.optional() }),
);
