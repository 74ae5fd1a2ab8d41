import { z } from 'zod';

/** The sections of a hardware goal. Each is also the topic of the question that asks for it. */
export const aspectSchema = z.enum([
  'purpose',
  'io',
  'algorithm',
  'standard',
  'clock',
  'node',
  'area',
  'power',
  'throughput',
  'latency',
  'in_scope',
  'out_of_scope',
  'dependencies',
  'control_bus',
  'coverage',
  'oracle',
  'vectors',
  'bitexact',
  'performance_check',
]);
export type Aspect = z.infer<typeof aspectSchema>;

export const featureSectionSchema = z.enum([
  'name',
  'summary',
  'problem',
  'goal',
  'metric',
  'kind',
  'size',
  'user',
  'experience',
  'frequency',
  'story',
  'criterion',
  'non_goal',
  'integration',
  'quality',
  'failure',
  'edge_case',
  'decision',
  'reason',
  'alternative',
  'drawback',
  'architecture',
  'data',
  'interface',
  'screen',
]);

/** A bug's reproduction, and what its fix must leave alone. */
export const fixSectionSchema = z.enum(['steps', 'actual', 'expected', 'unchanged']);

export const sectionSchema = z.enum([
  ...featureSectionSchema.options,
  ...fixSectionSchema.options,
  ...aspectSchema.options,
  'question',
  /** A view against its `parent`. While it stands, the documents state neither. */
  'objection',
  /** A view that the owner decided against, in a sentence that code wrote. */
  'dissent',
]);
export type Section = z.infer<typeof sectionSchema>;

/** A message that statements rest on. For a click or a form, the one that held the button. */
export const sourceSchema = z.object({
  /** Its footnote's number, in every document and every version. */
  id: z.int(),
  /** Without `access`, a member. */
  by: z.object({ id: z.string(), name: z.string(), access: z.enum(['guest', 'external']).optional() }),
  atMs: z.number(),
  ts: z.string().optional(),
  /** The attached file that held the words. */
  file: z.string().optional(),
  /** The people whose words it forwards. */
  forwards: z.array(z.string()).optional(),
  /** The question that it answered, without which a "yes" says nothing. */
  asked: z.string().optional(),
  /** Who put that question and its options, if not the bot. */
  askedBy: z.string().optional(),
});
export type Source = z.infer<typeof sourceSchema>;

const evidenceSchema = z.object({
  /** A `quote` is words of the source. A `choice` is words of the bot's that its author chose. */
  kind: z.enum(['quote', 'choice']),
  source: z.int(),
  text: z.string(),
  /** The message goes on in mid-sentence where the quotation stops. */
  isCut: z.boolean().optional(),
  /** It backed an earlier wording of the statement, and may no longer hold. */
  since: z.enum(['changed', 'overruled']).optional(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

/** What a goal's words come to: a real value, only an adjective, "no constraint", or "don't know". */
export const gradeSchema = z.enum(['value', 'vague', 'waived', 'unknown']);
export type Grade = z.infer<typeof gradeSchema>;

const fieldsSchema = z
  .object({
    /** A few words that head a story or a decision, where its text is a longer sentence. */
    title: z.string(),
    /** Of a story from a form, whose text is what they can do. */
    who: z.string(),
    why: z.string(),
    /** Of a metric, whose text is then what is measured. Without a target, the text is a whole sentence. */
    now: z.string(),
    target: z.string(),
    measured: z.string(),
    /** Of an open question: the section in which any new statement answers it, and the person whom it waits for. */
    awaits: sectionSchema,
    askedOf: z.string(),
    /** Of an answer that leans on its question: that question and, if it was an open one, who had raised it. */
    asked: z.string(),
    askedBy: z.string(),
    /** Of dissent: the statement that was decided for, and a digest of its words then. */
    subject: z.string(),
    decided: z.string(),
    /** Of dissent: who decided, and on what day. */
    ruling: z.string(),
    /** Of an objection: where its text goes if it wins. Without it, winning only removes the parent. */
    into: sectionSchema,
    /** Of an objection whose text is only a reason: where the parent moves if it wins. */
    moveTo: sectionSchema,
    /** Of a goal's statement, as its reader judged it. Without one, it is a value. */
    grade: gradeSchema,
  })
  .partial();
export type Fields = z.infer<typeof fieldsSchema>;

export const statementSchema = z.object({
  /** `US-001`, `AC-001`, `NG-001` or `OQ-001`, and `ST-001` in any other section. */
  id: z.string(),
  section: sectionSchema,
  /** Plain text. After its first line may come nested bullets or code. A screen's further lines are what it holds. */
  text: z.string().min(1),
  /** A criterion's story, a reason's decision, or what an objection or an open question is about. It goes when that does. */
  parent: z.string().optional(),
  fields: fieldsSchema.optional(),
  /** With none, it is an assumption, or a question that the bot left open. */
  evidence: z.array(evidenceSchema),
});
export type Statement = z.infer<typeof statementSchema>;

/** The stored spec. It changes only through `src/specification/operations.ts`. */
export const specSchema = z.object({
  /** Without it, the spec of a feature. */
  kind: z.literal('goal').optional(),
  /** It is about a bug. `story` is the id of its reproduction in plans and exports. */
  fix: z.object({ story: z.string(), isShort: z.boolean() }).optional(),
  /** One more with every change. */
  version: z.int(),
  /** The thread's permalink, from which those of its messages follow. */
  link: z.string().optional(),
  /** In the order in which they were first stated. */
  statements: z.array(statementSchema),
  sources: z.array(sourceSchema),
  /** The highest number given so far, by the prefix of its id. */
  lastNumbers: z.record(z.string(), z.int()),
});
export type Spec = z.infer<typeof specSchema>;

/** One statement before and after a change. `at` is where it stood. */
export const editSchema = z.object({
  before: statementSchema.optional(),
  after: statementSchema.optional(),
  at: z.int(),
});
export type Edit = z.infer<typeof editSchema>;
