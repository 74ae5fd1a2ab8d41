import { z } from 'zod';
import { modelResultSchema, retriesSchema } from './model.js';
import { personSchema } from './person.js';
import { repoContextSchema } from './repo.js';

const facts = z.array(z.string().max(8)).max(4);
const words = (max: number): z.ZodString => z.string().max(max);
const statement = z.object({ text: words(240), facts });

/** What a model proposes for the ADR, the technical design and the wireframes. It has no say in the PRD. */
export const proposalSchema = z.object({
  options: z.array(z.object({ name: words(80), pro: words(140), con: words(140), facts })).max(3),
  benefits: z.array(statement).max(3),
  drawbacks: z.array(statement).max(3),
  architecture: z.array(statement).max(5),
  fields: z.array(z.object({ entity: words(40), name: words(40), text: words(100), facts })).max(10),
  contracts: z.array(z.object({ signature: words(100), text: words(240), facts })).max(4),
  errors: z.array(statement).max(4),
  elements: z.array(z.object({ screen: words(80), text: words(40), facts })).max(8),
});
export type Proposal = z.infer<typeof proposalSchema>;

const draftedLineSchema = z.object({
  kind: z.enum(['option', 'benefit', 'drawback', 'architecture', 'field', 'contract', 'error', 'element']),
  /** A field's entity, or an element's screen. */
  parent: z.string(),
  /** A field's name, or a contract's signature. */
  name: z.string(),
  text: z.string(),
  /** The facts that it cited and that were live then. It goes when any of them does. */
  cites: z.array(z.string()),
});
export type DraftedLine = z.infer<typeof draftedLineSchema>;

const editRequestSchema = z.object({
  section: z.string(),
  text: z.string(),
  by: personSchema,
  ts: z.string().optional(),
});
export type EditRequest = z.infer<typeof editRequestSchema>;

/** What a spec keeps of the model's work on its documents. */
export const draftingSchema = z.object({
  /** Null until the model has answered. It is asked once, so a failure leaves one with no lines. */
  draft: z.object({ decisions: z.array(z.string()), lines: z.array(draftedLineSchema) }).nullable(),
  /** Assumptions and drafted lines that people removed. Undoing the answer brings one back. */
  removed: z.array(z.object({ key: z.string(), answer: z.string() })),
  /** Edits in plain words, in order. The model is working on the first. */
  edits: z.array(editRequestSchema),
});
export type Drafting = z.infer<typeof draftingSchema>;

export const operationsSchema = z.object({
  operations: z
    .array(z.object({ action: z.enum(['replace', 'remove', 'add']), id: words(8), text: words(400) }))
    .max(8),
});
export type Operations = z.infer<typeof operationsSchema>;

export const DRAFTING_JOBS = {
  draft_documents: {
    queue: 'model',
    input: z.object({
      facts: z.array(z.object({ id: z.string(), topic: z.string(), text: z.string() })),
      screens: z.array(z.string()),
      repo: repoContextSchema.nullable(),
      retries: retriesSchema,
    }),
    output: modelResultSchema(proposalSchema),
  },
  apply_edit: {
    queue: 'model',
    input: z.object({
      instruction: z.string(),
      /** The section as people see it, which is what "the second goal" refers to. */
      page: z.array(z.string()),
      /** What may change. A line that nobody said can only be removed. */
      lines: z.array(
        z.object({ id: z.string(), list: z.string(), text: z.string(), removeOnly: z.boolean() }),
      ),
      lists: z.array(z.object({ id: z.string(), label: z.string() })),
      retries: retriesSchema,
    }),
    output: modelResultSchema(operationsSchema),
  },
} as const;
