import { z } from 'zod';
import { attachmentsSchema, blocksSchema } from './slack-content.js';

/** The parts of Slack's payloads that the bot reads. Slack leaves fields out or sends null, and both mean none. */
const absent = <Type extends z.ZodType>(type: Type) =>
  type.nullish().transform((value) => value ?? undefined);
const optionalText = absent(z.string());
const text = optionalText.transform((value) => value ?? '');

const messageSchema = z.object({
  ts: z.string(),
  thread_ts: optionalText,
  parent_user_id: optionalText,
  subtype: optionalText,
  user: optionalText,
  bot_id: optionalText,
  text,
  blocks: blocksSchema,
  attachments: attachmentsSchema,
  files: absent(z.array(z.object({ id: z.string(), name: optionalText }))),
  edited: absent(z.object({ ts: z.string() })),
  metadata: absent(z.object({ event_payload: absent(z.object({ key: z.unknown().optional() })) })),
});
export type SlackMessage = z.infer<typeof messageSchema>;

/** A `message` or `app_mention` event. */
export const messageEventSchema = messageSchema.extend({
  channel: z.string(),
  channel_type: optionalText,
  message: absent(messageSchema),
  previous_message: absent(messageSchema),
});
export type MessageEvent = z.infer<typeof messageEventSchema>;

/** A page of `conversations.replies`. */
export const repliesPageSchema = z.object({
  messages: z.array(messageSchema.extend({ reply_count: absent(z.int()) })),
  response_metadata: absent(z.object({ next_cursor: optionalText })),
});

export const messageShortcutSchema = z.object({
  user: z.object({ id: z.string() }),
  channel: z.object({ id: z.string() }),
  message: z.object({ ts: z.string(), thread_ts: optionalText }),
  trigger_id: z.string(),
  response_url: optionalText,
});

export const slashCommandSchema = z.object({
  command: z.string(),
  text,
  user_id: z.string(),
  channel_id: z.string(),
  trigger_id: z.string(),
  response_url: z.string(),
});

export const blockActionsSchema = z.object({
  user: z.object({ id: z.string() }),
  trigger_id: z.string(),
  response_url: optionalText,
  channel: absent(z.object({ id: z.string() })),
  container: z.object({
    channel_id: optionalText,
    thread_ts: optionalText,
    is_ephemeral: absent(z.boolean()),
  }),
  message: absent(z.object({ thread_ts: optionalText })),
  actions: z.array(z.unknown()),
});

export const viewSubmissionSchema = z.object({
  user: z.object({ id: z.string() }),
  view: z.looseObject({
    id: z.string(),
    private_metadata: text,
    blocks: z.array(z.object({ type: z.string(), block_id: optionalText })),
  }),
});

export const userInfoSchema = z.object({
  user: z.object({
    name: optionalText,
    real_name: optionalText,
    team_id: optionalText,
    tz: optionalText,
    deleted: absent(z.boolean()),
    is_bot: absent(z.boolean()),
    is_restricted: absent(z.boolean()),
    is_ultra_restricted: absent(z.boolean()),
    is_stranger: absent(z.boolean()),
    enterprise_user: absent(z.object({ enterprise_id: optionalText })),
    profile: absent(z.object({ display_name: optionalText, real_name: optionalText })),
  }),
});

export const homeOpenedSchema = z.object({ user: z.string(), tab: optionalText });

export const groupsSchema = z.object({
  usergroups: z.array(z.object({ id: z.string(), handle: z.string() })),
});

export const membersPageSchema = z.object({
  members: z.array(z.string()),
  response_metadata: absent(z.object({ next_cursor: optionalText })),
});

export const channelInfoSchema = z.object({
  channel: z.object({
    name: optionalText,
    is_channel: absent(z.boolean()),
    is_private: absent(z.boolean()),
    is_member: absent(z.boolean()),
    is_ext_shared: absent(z.boolean()),
    is_pending_ext_shared: absent(z.boolean()),
  }),
});
