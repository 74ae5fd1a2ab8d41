import { z } from 'zod';

const id = z.string().min(1).max(255);
const text = z.string().max(40_000, 'Slack takes at most 40,000 characters in a message.');
const uploads = z
  .array(z.object({ name: id, base64: z.base64() }))
  .max(10, 'Slack takes at most 10 files at once.');
const table = z
  .array(z.array(z.string()).min(1).max(20, 'Slack takes at most 20 columns in a table.'))
  .min(1)
  .max(100, 'Slack takes at most 100 rows in a table.');
const message = z.object({ channel: id, ts: id });

/** What a person can do on the page. */
export const actionSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('say'),
    channel: id,
    thread: id.optional(),
    text,
    files: uploads.optional(),
    broadcast: z.boolean().optional(),
    forward: message.optional(),
    table: table.optional(),
    throughApp: z.boolean().optional(),
  }),
  z.object({ type: z.literal('edit'), message, text: text.min(1, 'To remove a message, delete it.') }),
  z.object({ type: z.literal('delete'), message }),
  z.object({ type: z.literal('shortcut'), message, callbackId: id }),
  z.object({
    type: z.literal('press'),
    on: z.union([message, z.object({ view: id })]),
    blockId: id,
    actionId: id,
    option: z.string().optional(),
  }),
  z.object({
    type: z.literal('submit'),
    view: id,
    values: z.record(id, z.union([z.string(), z.array(z.string()), z.object({ files: uploads })])),
  }),
  z.object({ type: z.literal('open_home') }),
  z.object({ type: z.literal('close'), view: id }),
  z.object({ type: z.literal(['share', 'unshare']), channel: id }),
  z.object({ type: z.literal(['deactivate', 'reactivate']), user: id }),
  z.object({ type: z.literal(['bot_away', 'bot_back']) }),
]);

export type Action = z.infer<typeof actionSchema>;
