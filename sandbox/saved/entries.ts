import { z } from 'zod';
import type { Ticket } from '../forge/model.js';
import type { Channel, Message, SlackFile, User } from '../model.js';
import type { Shown } from '../views.js';

/** Checks the fields that the sandbox finds a thing by, and keeps all the others as they are. */
function having<Whole>(fields: z.ZodRawShape): z.ZodType<Whole> {
  const schema = z.object(fields);
  return z.custom<Whole>((value) => schema.safeParse(value).success);
}

const text = z.string();
const ts = text.regex(/^\d+\.\d{6}$/);
const id = text.regex(/^\w+$/);
const shown = having<Shown>({
  user: id,
  view: z.object({ id, blocks: z.array(z.object({ type: text })) }),
  values: z.object({}),
});

const entrySchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('sandbox'), format: z.literal(1), url: z.url() }),
  z.object({
    kind: z.literal('workspace'),
    users: z.array(having<User>({ id, name: text, kind: text })),
    channels: z.array(
      having<Omit<Channel, 'members'> & { members: string[] }>({ id, name: text, members: z.array(id) }),
    ),
  }),
  z.object({
    kind: z.literal('message'),
    isDeleted: z.boolean(),
    message: having<Message>({ channel: id, ts, user: id, text }),
  }),
  z.object({
    kind: z.literal('file'),
    stage: z.enum(['reserved', 'uploaded', 'complete']),
    file: having<SlackFile>({ id, name: text, size: z.number() }),
  }),
  z.object({ kind: z.literal('views'), user: id, shown: z.array(shown) }),
  z.object({
    kind: z.literal('repository'),
    /** The name of its bare repository's folder. */
    folder: text,
    lastId: z.int(),
    lastNumber: z.int(),
    items: z.array(having<Ticket>({ number: z.int(), url: z.url(), comments: z.array(z.unknown()) })),
  }),
]);

/** The latest state of one thing. */
export type Entry = z.infer<typeof entrySchema>;

/** `at` is later than every `ts` that the sandbox had given out by then. */
export const lineSchema = z.object({ at: ts, entry: entrySchema });
export type Line = z.infer<typeof lineSchema>;

/** An entry takes the place of an earlier one with the same key. */
export function keyOf(entry: Entry): string {
  switch (entry.kind) {
    case 'message':
      return `message ${entry.message.channel} ${entry.message.ts}`;
    case 'file':
      return `file ${entry.file.id}`;
    case 'views':
      return `views ${entry.user}`;
    case 'repository':
      return `repository ${entry.folder}`;
    default:
      return entry.kind;
  }
}
