import { z } from 'zod';

export const DOCUMENT_FILES = {
  prd: 'PRD.md',
  adr: 'ADR.md',
  technical_design: 'TECHNICAL_DESIGN.md',
  wireframes: 'WIREFRAMES.md',
} as const;

/** The Markdown of each document. Only a feature with screens has wireframes. */
export const documentsSchema = z.object({
  prd: z.string(),
  adr: z.string(),
  technical_design: z.string(),
  wireframes: z.string().nullable(),
});
export type Documents = z.infer<typeof documentsSchema>;

const ids = z.array(z.string());

export const traceabilitySchema = z.object({
  user_stories: z.record(z.string(), z.object({ title: z.string(), acceptance_criteria: ids, tasks: ids })),
  acceptance_criteria: z.record(
    z.string(),
    z.object({
      description: z.string(),
      story: z.string(),
      /** Null for wording that the team kept although no pattern fits it. */
      pattern: z.enum(['behavioral', 'quantitative', 'assertion']).nullable(),
      tasks: ids,
    }),
  ),
  adr_decisions: z.record(
    z.string(),
    z.object({ title: z.string(), rationale: z.string(), tasks_affected: ids }),
  ),
  non_goals: z.array(z.string()),
});
export type Traceability = z.infer<typeof traceabilitySchema>;
