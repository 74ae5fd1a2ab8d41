import { z } from 'zod';
import { personSchema } from './person.js';
import { aspectSchema, editSchema, specSchema } from './spec.js';

/** Other apps see these in a question's metadata. */
export const featureTopicSchema = z.enum([
  'name',
  'purpose.problem',
  'purpose.success',
  'purpose.kind',
  'users.who',
  'users.stories',
  'users.level',
  'users.frequency',
  'scope.size',
  'scope.out',
  'constraints.integrations',
  'constraints.quality',
  'edge_cases.strategy',
  'edge_cases.boundaries',
  'design.decision',
  'criteria',
  'design.options',
  'design.data',
  'design.interface',
]);
export type FeatureTopic = z.infer<typeof featureTopicSchema>;

export const fixTopicSchema = z.enum(['fix.steps', 'fix.actual', 'fix.expected', 'fix.unchanged']);
export type FixTopic = z.infer<typeof fixTopicSchema>;

export const topicSchema = z.enum([
  ...featureTopicSchema.options,
  ...fixTopicSchema.options,
  ...aspectSchema.options,
]);
export type Topic = z.infer<typeof topicSchema>;

const optionSchema = z.object({
  label: z.string(),
  /** What may be typed besides the label. */
  words: z.array(z.string()).optional(),
  /** Choosing it answers the question, and states nothing. */
  none: z.boolean().optional(),
});
export type Option = z.infer<typeof optionSchema>;

/** A question that is yet to be asked. */
export const askSchema = z.object({
  topic: topicSchema,
  /**
   * `again` reopens a topic and `challenge` asks for a testable criterion. The others follow up an answer: a metric's
   * `target`, what a bare figure is a `measure` of, a decision's `reason`, the names of the `screens`, and a real
   * value for a goal's `vague` words.
   */
  kind: z.enum(['plain', 'again', 'challenge', 'target', 'measure', 'reason', 'screens', 'vague']),
  /** The ids of the statements that it is about. */
  about: z.array(z.string()),
  text: z.string(),
  options: z.array(optionSchema),
  /** The model wrote it, so it is narrower than its topic. */
  byModel: z.boolean().optional(),
  /** More than one option can be chosen. */
  several: z.boolean().optional(),
  /** For a challenge: a testable wording, with blanks. */
  rewrite: z.string().optional(),
});
export type Ask = z.infer<typeof askSchema>;

export const questionSchema = askSchema.extend({ id: z.string() });
export type Question = z.infer<typeof questionSchema>;

/** A message, a click on an option or a form, in the words that it has now. */
export const remarkSchema = z.object({
  /** Also its id among the spec's sources. */
  id: z.int(),
  by: personSchema,
  atMs: z.number(),
  /** For a click or a form, of the message that held the button. */
  ts: z.string().optional(),
  text: z.string(),
  clicked: z.boolean().optional(),
  /** The attached file that held the words. */
  file: z.string().optional(),
  /** The question that was on screen when it was sent. */
  question: z.string().optional(),
  /** The names of those whom it mentions, who are hidden from the model too. */
  mentions: z.array(z.string()).optional(),
  /** The one colleague whom it mentions, who can be asked with a click. */
  pointsTo: personSchema.optional(),
  /** The bot has quoted its author's last answer to them, so the Move or Undo that they type next is about that. */
  namedAnswer: z.boolean().optional(),
  /** Its words before an edit, until the model has read the new ones. */
  was: z.string().optional(),
  /** The prints of words that edits took out, so that deleting the message finds their quotations too. */
  formerPrints: z.array(z.number()).optional(),
  /** How many questions had been asked when it came, and the spec's `lastNumbers` then. */
  follows: z.object({ questions: z.int(), numbers: z.record(z.string(), z.int()) }).optional(),
  /** It was read while the model was failing, and the model has yet to be told. */
  missedByModel: z.boolean().optional(),
  /** What the model said back. */
  reply: z.string().optional(),
  /** `unread` waits for the model, and `unused` for a person. */
  state: z.enum(['unread', 'unused', 'chatter', 'dealt_with']),
});
export type Remark = z.infer<typeof remarkSchema>;

/** One step that Undo takes back. It passes over an `idea`, a `revision`, which marks that a message was edited, and an `amendment`, which marks who opened or confirmed one. */
const changeSchema = z.object({
  kind: z.enum([
    'idea',
    'answer',
    'skip',
    'keep',
    'enough',
    'edit',
    'move',
    'ruling',
    'revision',
    'amendment',
  ]),
  /** The name of whoever made it. */
  by: z.string(),
  remark: z.int().optional(),
  /** The question that it closes, and the one that it leaves without an answer. */
  question: z.string().optional(),
  reopens: z.string().optional(),
  /** Its remark was taken from the list of unused ones, where Undo puts it back. */
  wasListed: z.boolean().optional(),
  /** For `enough`, the category. */
  category: z.string().optional(),
  edits: z.array(editSchema),
});
export type Change = z.infer<typeof changeSchema>;

/** What was asked and said, and the spec that came of it. */
export const interviewSchema = z.object({
  spec: specSchema,
  questions: z.array(questionSchema),
  remarks: z.array(remarkSchema),
  changes: z.array(changeSchema),
  /** Which question each of the bot's messages put on screen, in order. Null for one that asked none. */
  screens: z.array(z.object({ key: z.string(), question: z.string().nullable() })),
  /** To be asked next, even past the turn limit. */
  queue: z.array(askSchema),
  /** The model's own list of what a builder would still have to guess. */
  agenda: z.array(z.string()),
  /** Whether the model's first reading took the idea for a bug. */
  isBug: z.boolean().optional(),
  /** The question that was open when the path changed, until the model keeps it or asks another. */
  carried: z.string().optional(),
  /** Why the planned questions ended, if they have. */
  ended: z.enum(['complete', 'asked', 'limit']).nullable(),
  /** The team has been told how many turns are left. */
  warned: z.boolean(),
});
export type Interview = z.infer<typeof interviewSchema>;
