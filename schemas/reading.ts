import { z, type ZodType } from 'zod';
import {
  featureTopicSchema,
  fixTopicSchema,
  questionSchema,
  remarkSchema,
  topicSchema,
} from './interview.js';
import { codeViewSchema, lookUpSchema } from './looking.js';
import { modelResultSchema, retriesSchema } from './model.js';
import { repoContextSchema } from './repo.js';
import { aspectSchema, featureSectionSchema, fixSectionSchema, sectionSchema, specSchema } from './spec.js';

// Every key is required and the unions are plain, because some vendors take no other JSON Schema.
function readingWith<
  Section extends ZodType,
  Name extends ZodType,
  Topic extends ZodType,
  Kind extends ZodType,
>(section: Section, name: Name, topic: Topic, kind: Kind) {
  const quotes = z.array(z.string());
  const proposal = z.union([
    z.object({
      op: z.enum(['add', 'reword', 'reword_agreed', 'tidy', 'replace', 'dispute']),
      id: z.string(),
      section,
      parent: z.string().nullable(),
      text: z.string(),
      fields: z.array(z.object({ name, value: z.string() })),
      quotes,
    }),
    z.object({ op: z.literal('remove'), id: z.string(), quotes }),
    z.object({ op: z.literal('move'), id: z.string(), section, parent: z.string().nullable() }),
    z.object({ op: z.literal('settle'), id: z.string(), keep: z.enum(['statement', 'objection', 'both']) }),
  ]);
  return z.object({
    messages: z.array(z.object({ id: z.int(), kind, operations: z.array(proposal) })),
    reply: z.string(),
    agenda: z.array(z.string()),
    next: z.enum(['ask', 'wait', 'draft']),
    question: z
      .object({
        topic,
        about: z.string().nullable(),
        text: z.string(),
        options: z.array(z.string()),
        several: z.boolean(),
      })
      .nullable(),
  });
}

const FEATURE_FIELDS = ['title', 'now', 'target', 'measured'] as const;
const kindSchema = z.enum([
  'answer',
  'change',
  'question',
  'hold',
  'assent',
  'skip',
  'undo',
  'draft_now',
  'erase',
  'chatter',
]);
/** In a discussion, a message can also be one that the team itself didn't keep. */
const discussedKindSchema = z.enum([...kindSchema.options, 'dropped']);

const featureReadingWith = <Kind extends ZodType>(kind: Kind) =>
  readingWith(
    z.enum([...featureSectionSchema.options, 'question']),
    z.enum(FEATURE_FIELDS),
    featureTopicSchema,
    kind,
  );

const fixReadingWith = <Kind extends ZodType>(kind: Kind) =>
  readingWith(
    z.enum([...fixSectionSchema.options, ...featureSectionSchema.options, 'question']),
    z.enum(FEATURE_FIELDS),
    fixTopicSchema,
    kind,
  );

/** The model's answer in one turn of a spec, and in one of a goal. */
const featureShape = { ...featureReadingWith(kindSchema).shape, isBug: z.boolean() };
/** These keys are asked for, but an answer without them has no need of them. */
const withDefaults = <Shape extends z.ZodRawShape>(defaults: object, shape: Shape) =>
  z.preprocess(
    (answer) => (typeof answer === 'object' ? { ...defaults, ...answer } : answer),
    z.object(shape),
  );
export const featureReadingSchema = withDefaults({ isBug: false }, featureShape);
export const fixReadingSchema = fixReadingWith(kindSchema);
/** With code to look at. */
const looking = <Shape extends z.ZodRawShape>(shape: Shape, defaults = {}) =>
  withDefaults(
    { lookUps: [], notes: [], ...defaults },
    { lookUps: z.array(lookUpSchema), ...shape, notes: z.array(z.string()) },
  );
export const lookingReadingSchema = looking(featureShape, { isBug: false });
export const lookingFixReadingSchema = looking(fixReadingSchema.shape);
export const goalReadingSchema = readingWith(
  z.enum([...aspectSchema.options, 'question']),
  z.enum(['grade']),
  aspectSchema,
  kindSchema,
);
export const fixDiscussionReadingSchema = fixReadingWith(discussedKindSchema);
export const discussionReadingSchema = featureReadingWith(discussedKindSchema);

export const readingSchema = readingWith(
  sectionSchema.exclude(['objection', 'dissent']),
  z.enum([...FEATURE_FIELDS, 'grade']),
  topicSchema,
  discussedKindSchema,
).extend({
  lookUps: z.array(lookUpSchema).optional(),
  notes: z.array(z.string()).optional(),
  isBug: z.boolean().optional(),
});
export type Reading = z.infer<typeof readingSchema>;
export type Proposal = Reading['messages'][number]['operations'][number];

/** All that the model's turn depends on. */
const situationSchema = z.object({
  spec: specSchema,
  /** The latest few that were read, and all that are unread. */
  remarks: z.array(remarkSchema),
  questions: z.array(questionSchema.extend({ outcome: z.enum(['open', 'answered', 'skipped', 'passed']) })),
  agenda: z.array(z.string()),
  /** The statements that were filed as typed while the model was away. */
  raw: z.array(z.string()).optional(),
  /** In the bot's words: where the thread stands, what the gate still needs, and what the team has had enough of. */
  stage: z.string(),
  needs: z.array(z.string()),
  closed: z.array(z.string()),
  questionsLeft: z.int(),
  /** Everyone's name, in the order in which they first appeared. The owner is among them. */
  people: z.array(z.string()),
  owner: z.object({ id: z.string(), name: z.string() }),
  /** Who may change what others said. */
  editors: z.enum(['nobody', 'owner', 'members']),
  repo: repoContextSchema.nullable(),
  /** What it has seen of the code, if it may look. */
  code: codeViewSchema.optional(),
  /** What finished specs say about the new messages. The job adds it. */
  otherSpecs: z.array(z.string()).optional(),
  /** For a goal: what the hardware project says of itself, and the team's rubric. */
  project: z.string().optional(),
  retries: retriesSchema,
});
export type Situation = z.infer<typeof situationSchema>;

export const READING_JOBS = {
  read: { queue: 'model', input: situationSchema, output: modelResultSchema(readingSchema) },
} as const;
