import { z } from 'zod';

const said = z.object({ atMs: z.number(), text: z.string() });

/** A key moment. A decision always has a source, and `basis` says who, which section or why. */
export const auditEntrySchema = z.discriminatedUnion('category', [
  said.extend({ category: z.enum(['THOUGHT', 'INSIGHT', 'DELEGATE', 'WARNING']) }),
  said.extend({
    category: z.literal('DECISION'),
    source: z.enum(['USER_CONFIRMED', 'SPEC_DERIVED', 'AGENT_ASSUMED']),
    basis: z.string().min(1),
  }),
]);
export type AuditEntry = z.infer<typeof auditEntrySchema>;
