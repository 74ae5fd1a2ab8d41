import { z } from 'zod';
import { fileRefSchema, replyEventSchema } from './event.js';

export const flagsSchema = z.object({
  repo: z.string().optional(),
  auto: z.boolean(),
  fix: z.boolean().optional(),
});
export type Flags = z.infer<typeof flagsSchema>;

/** The message that held a command, and the thread in which its work starts. A shortcut has only the thread. */
const sourceSchema = z.object({
  thread: z.string(),
  ts: z.string().optional(),
  files: z.array(fileRefSchema),
});
export type Source = z.infer<typeof sourceSchema>;

/** What someone wrote, kept until they say with a button what it is for. It can outgrow a button's value. */
export const waitingInputSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('command'),
    text: z.string(),
    flags: flagsSchema,
    source: sourceSchema.optional(),
  }),
  z.object({ kind: z.literal('reply'), event: replyEventSchema, dedupeKey: z.string() }),
]);
export type WaitingInput = z.infer<typeof waitingInputSchema>;

export const storedInputSchema = z.object({
  version: z.literal(1),
  id: z.string(),
  held: waitingInputSchema,
});

/** Travels with a modal, and says where its submission goes. `note` is the private note that opened it. */
export const formTargetSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('click'),
    conversation: z.string(),
    key: z.string(),
    button: z.string(),
    note: z.string().optional(),
  }),
  z.object({
    kind: z.literal('command'),
    subcommand: z.string(),
    channel: z.string(),
    flags: flagsSchema,
    source: sourceSchema.optional(),
    responseUrl: z.string().optional(),
  }),
]);
export type FormTarget = z.infer<typeof formTargetSchema>;

const count = (least: number) =>
  z.preprocess(
    (value) => (typeof value === 'string' && value.trim() ? Number(value) : value),
    z.int().min(least),
  );

/** The spec command's JSON input. Null counts as left out. */
export const specInputSchema = z.strictObject({
  prompt: z.string().trim().min(1, 'it must say what to build'),
  project_root: z.string().trim().nullish(),
  config: z
    .strictObject({
      auto_mode: z.union([z.boolean(), z.stringbool()]).nullish(),
      max_dialogue_turns: count(1).nullish(),
      dialogue_warning_at: count(1).nullish(),
      retries: z.strictObject({ same_agent: count(0).nullish(), fresh_agent: count(0).nullish() }).nullish(),
    })
    .nullish(),
});
export type SpecInput = z.infer<typeof specInputSchema>;
