import { z } from 'zod';
import { choreSchema, postedSchema, type Chore, type Posted } from '../../../schemas/stored.js';
import type { SlackClient } from '../../adapters/slack/client.js';
import { failureOf, isRefused } from '../../adapters/slack/errors.js';
import { pageKey } from '../../adapters/slack/keys.js';
import { isShutOut, type Destination } from '../../adapters/slack/messages.js';
import { hasTable, renderMessage, withoutTables } from '../../adapters/slack/render.js';
import { POSTED_FIELD } from '../../adapters/redis/keys.js';
import type { Lease } from './lease.js';
import type { Runtime } from './runtime.js';
import { screenUpdate } from './screen.js';
import { showWorking } from './working.js';

const RETRY_MS = 2000;

const nextSchema = z.union([
  z.tuple([
    z.literal('chore'),
    z.string(),
    z.string(),
    z.array(postedSchema),
    z.array(z.string().nullable()),
  ]),
  z.tuple([z.literal('rest'), z.number()]),
  z.tuple([z.literal('lost')]),
]);

type Outcome =
  /** `overflow` is a post for pages that the message has grown by. `dropped` are the keys of those it has lost. */
  | { kind: 'done'; overflow?: string; dropped?: string[] }
  | { kind: 'limited' | 'failed'; waitMs: number }
  | { kind: 'paused' };

async function remove(slack: SlackClient, { channel, ts }: Posted): Promise<void> {
  await slack
    .call((web) => web.chat.delete({ channel, ts }))
    .catch((error: unknown) => {
      if (!isRefused(error, 'message_not_found')) throw error;
    });
}

async function update(
  slack: SlackClient,
  chore: Extract<Chore, { type: 'update' }>,
  posted: Posted[],
): Promise<Outcome> {
  const { key, message } = chore;
  const pages = renderMessage(message, key);
  const dropped: string[] = [];
  for (const [index, place] of posted.entries()) {
    const page = pages[index];
    if (!page) {
      await remove(slack, place);
      dropped.push(pageKey(key, index));
      continue;
    }
    try {
      await slack.call((web) =>
        web.chat.update({ ...place, text: page.text, blocks: page.blocks, metadata: page.metadata }),
      );
    } catch (error) {
      if (!isRefused(error, 'invalid_blocks') || !hasTable(page)) throw error;
      return update(slack, { ...chore, message: withoutTables(message) }, posted);
    }
  }
  // A post skips the pages that already stand, so it adds just the new ones.
  const grew = posted.length > 0 && pages.length > posted.length;
  const overflow = { type: 'post', key, message };
  return { kind: 'done', dropped, overflow: grew ? JSON.stringify(overflow) : undefined };
}

async function attempt(
  runtime: Runtime,
  id: string,
  value: string,
  posted: Posted[],
  thread: Required<Destination> | undefined,
): Promise<Outcome> {
  const { slack, logger } = runtime;
  let chore = choreSchema.safeParse(value).data;
  try {
    if (chore?.type === 'update' && thread)
      chore = await screenUpdate(runtime, id, thread.channel, chore, value);
    if (chore?.type === 'update') return await update(slack, chore, posted);
    if (chore?.type === 'remove') for (const place of posted) await remove(slack, place);
    if (chore?.type === 'delete') await remove(slack, chore);
    if (chore?.type === 'working' && thread && posted.length === 0)
      await showWorking(runtime, id, thread, chore);
    return { kind: 'done' };
  } catch (error) {
    const { kind, code, retryAfterMs } = failureOf(error);
    logger.warn({ conversation: id, chore: chore?.type, code }, 'Chore failed');
    // A status is worth nothing late, and must not keep the other chores waiting.
    if (chore?.type === 'working') return { kind: 'done' };
    if (kind === 'rate_limited') return { kind: 'limited', waitMs: retryAfterMs };
    if (kind === 'unclear') return { kind: 'failed', waitMs: RETRY_MS };
    return { kind: isShutOut(error) ? 'paused' : 'done' };
  }
}

/** Sends a conversation's status, updates and deletions. Returns how long to wait if some are left. */
export async function doChores(runtime: Runtime, { id, token, lengthMs }: Lease): Promise<number> {
  let settle: (string | number)[] = ['none', '', '', ''];
  for (;;) {
    const next = nextSchema.parse(await runtime.store.run('chore', id, token, lengthMs, ...settle));
    if (next[0] !== 'chore') return next[1] ?? 0;
    const [, name, value, posted, [channel, thread]] = next;
    const outcome = await attempt(
      runtime,
      id,
      value,
      posted,
      channel && thread ? { channel, thread } : undefined,
    );
    settle = [outcome.kind, name, value];
    if (outcome.kind === 'done') {
      settle.push(outcome.overflow ?? '', ...(outcome.dropped ?? []).map((key) => POSTED_FIELD + key));
    } else {
      settle.push('waitMs' in outcome ? outcome.waitMs : '');
    }
  }
}
