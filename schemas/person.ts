import { z } from 'zod';

export const personSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** Guests and people from another organisation can answer, and nothing else. */
  access: z.enum(['member', 'guest', 'external']),
  /** Named as an admin in the bot's configuration. */
  admin: z.boolean(),
  /** An app's user, who can be mentioned but never answers. */
  bot: z.boolean().optional(),
  deactivated: z.boolean().optional(),
  /** Slack didn't say who this is just then, so they count as a guest for this one event. */
  unverified: z.boolean().optional(),
});
export type Person = z.infer<typeof personSchema>;
