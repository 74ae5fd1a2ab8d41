import { z } from 'zod';

export const personSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** Guests and people from another organisation can answer, and nothing else. */
  access: z.enum(['member', 'guest', 'external']),
  /** Named as an admin in the bot's configuration. */
  admin: z.boolean(),
});
export type Person = z.infer<typeof personSchema>;
