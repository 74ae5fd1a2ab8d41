import { z } from 'zod';
import { codeFileSchema } from './code.js';
import { codeViewSchema, LOOKING_JOBS, lookUpSchema } from './looking.js';
import { modelResultSchema, retriesSchema } from './model.js';
import { specSchema } from './spec.js';
import { STEPS } from './steps.js';

/** What the model makes of a message under a finished spec. */
export const answerSchema = z.object({
  lookUps: z.array(lookUpSchema),
  kind: z.enum(['question', 'change', 'both', 'chatter', 'erase', ...STEPS]),
  reply: z.string(),
  /** The statements that the reply rests on. */
  ids: z.array(z.string()),
  isCovered: z.boolean(),
});
export type Answer = z.infer<typeof answerSchema>;

/** The messages that wait for the model, oldest first, each with what has been seen of the code for it. */
export const unansweredSchema = z.array(
  z.object({ remark: z.int(), toBot: z.boolean(), code: codeViewSchema.optional() }),
);

export const ANSWERING_JOBS = {
  look_to_answer: LOOKING_JOBS.look_up,
  answer_question: {
    queue: 'model',
    input: z.object({
      message: z.string(),
      earlier: z.array(z.object({ message: z.string(), reply: z.string() })),
      people: z.array(z.string()),
      spec: specSchema,
      repo: z.string().nullable(),
      files: z.array(codeFileSchema),
      code: codeViewSchema.optional(),
      retries: retriesSchema,
    }),
    /** Null if the model may no longer see the code. */
    output: modelResultSchema(answerSchema).nullable(),
  },
} as const;
