import { effectSchema, type Effect } from '../../../schemas/effect.js';
import { json, type Aside, type Posted } from '../../../schemas/stored.js';
import { Refusal } from '../../refusal.js';
import { isRefused, isTokenRefused, SlackFailure } from '../../adapters/slack/errors.js';
import { isShutOut, respond } from '../../adapters/slack/messages.js';
import { renderMessage, withoutTables } from '../../adapters/slack/render.js';
import { WORKING_NOTE } from '../../adapters/slack/keys.js';
import { Heard } from '../catch-up/heard.js';
import { attach } from './attach.js';
import { LeaseLost, type LeasedConversation, type Work } from './leased.js';
import { conversationIdFor } from './ids.js';
import { rootRefused } from './notices.js';
import { ChannelLimited, Posting } from './post.js';
import type { Runtime } from './runtime.js';
import type { Screen } from './screen.js';
import { markStalled } from './stalled.js';
import { traceOf } from './trace.js';

const MAX_WHISPER_TRIES = 3;
/** A delivery that has failed this often, which takes about half a minute, is listed as stalled while it is retried. */
const STALLED_TRIES = 8;

const storedEffectSchema = json(effectSchema);

type EffectOf<Type> = Extract<Effect, { type: Type }>;

const asideOf = (runtime: Runtime, leased: LeasedConversation, reason: string): Aside => ({
  kind: 'effect',
  item: leased.task.item,
  reason,
  atMs: runtime.now(),
});

function post(
  runtime: Runtime,
  leased: LeasedConversation,
  { key, message }: EffectOf<'post'>,
): Promise<Work> {
  // The pages that an update adds to a direct message must stay private.
  const begunIn = leased.posted.get(key)?.channel;
  const channel = begunIn === leased.record.channel ? undefined : begunIn;
  return new Posting(runtime, leased, { channel, leaseFresh: true }).deliver(key, message);
}

async function hasReplies({ store }: Runtime, { id, record, posted }: LeasedConversation): Promise<boolean> {
  const isReply = ([key, { channel, ts }]: [string, Posted]): boolean =>
    channel === record.channel && ts !== record.thread && !key.endsWith(WORKING_NOTE);
  return [...posted].some(isReply) || new Heard(store.redis, id).hasReply(record);
}

/** A private note can't be looked up, so after an unclear failure it is sent again. */
async function whisper(
  runtime: Runtime,
  leased: LeasedConversation,
  { key, user, message }: EffectOf<'whisper'>,
): Promise<Work> {
  const { slack } = runtime;
  const { channel } = leased.record;
  // Slack shows none in a thread that has no replies.
  const thread = (await hasReplies(runtime, leased)) ? leased.record.thread : undefined;
  for (const [index, { text, blocks }] of renderMessage(withoutTables(message), key).entries()) {
    if (index > 0) await leased.mark();
    await slack.call((web) => web.chat.postEphemeral({ channel, thread_ts: thread, user, text, blocks }));
  }
  return leased.delivered();
}

async function direct(
  runtime: Runtime,
  leased: LeasedConversation,
  { key, user, message }: EffectOf<'direct'>,
): Promise<Work> {
  const { channel } = await runtime.slack.call((web) => web.conversations.open({ users: user }));
  if (!channel?.id) throw new SlackFailure('refused', 'no_channel');
  return new Posting(runtime, leased, { channel: channel.id, leaseFresh: false }).deliver(key, message);
}

async function startJob(
  runtime: Runtime,
  leased: LeasedConversation,
  { id, name, input, delayMs }: EffectOf<'job'>,
): Promise<Work> {
  const { team, channel, shared } = leased.record;
  try {
    await runtime.jobs.start({ id, name, input, conversation: leased.id, team, channel, shared }, delayMs);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const failed = { type: 'job_failed', id, name, error: error.message, atMs: runtime.now() } as const;
    await runtime.store.append(leased.id, failed, `job:${id}:end`);
  }
  return leased.delivered();
}

async function startConversation(
  runtime: Runtime,
  leased: LeasedConversation,
  { id, event }: EffectOf<'start'>,
): Promise<Work> {
  const { team, channel, shared } = leased.record;
  const opening = {
    id: conversationIdFor(id),
    place: { team, channel, shared },
    event,
    dedupeKey: `start:${id}`,
  };
  await runtime.store.open(opening);
  runtime.wake(opening.id);
  return leased.delivered();
}

function send(runtime: Runtime, leased: LeasedConversation, effect: Effect): Promise<Work> {
  switch (effect.type) {
    case 'post':
      return post(runtime, leased, effect);
    case 'whisper':
      return whisper(runtime, leased, effect);
    case 'direct':
      return direct(runtime, leased, effect);
    case 'upload':
      return attach(runtime, leased, effect);
    case 'job':
      return startJob(runtime, leased, effect);
    case 'start':
      return startConversation(runtime, leased, effect);
    case 'working':
    case 'update':
    case 'remove':
      // Redis turns every well-formed one into a chore before it hands out work.
      return leased.delivered({ aside: asideOf(runtime, leased, 'invalid_key') });
  }
}

async function explainMissingRoot(runtime: Runtime, leased: LeasedConversation, code: string): Promise<Work> {
  const { responseUrl, typed } = leased.record;
  if (responseUrl === undefined) return leased.abandon(asideOf(runtime, leased, code));
  try {
    await leased.mark();
    const message = rootRefused(code, runtime.workspace.botUserId, typed);
    await respond(runtime.slack, responseUrl, renderMessage(message, leased.id));
  } catch (error) {
    return isRefused(error) ? leased.abandon(asideOf(runtime, leased, code)) : retryLater(leased, error);
  }
  return leased.abandon();
}

function retryLater(leased: LeasedConversation, error: unknown): Promise<Work> {
  if (error instanceof LeaseLost) throw error;
  const { backoffMs } = leased;
  if (!(error instanceof SlackFailure) || error.kind !== 'rate_limited')
    return leased.postpone(backoffMs, {});
  // Only a 429 says how long its limit lasts.
  const waitMs = Math.max(error.retryAfterMs, error.code === 'ratelimited' ? 0 : backoffMs);
  return leased.postpone(waitMs, { wholeChannel: error instanceof ChannelLimited, unsent: true });
}

async function afterFailure(
  runtime: Runtime,
  leased: LeasedConversation,
  effect: Effect,
  error: unknown,
): Promise<Work> {
  if (isRefused(error)) {
    const { thread, responseUrl } = leased.record;
    const isForThread = effect.type === 'post' || effect.type === 'upload';
    // With nobody to hand the request back to, a root waits for the token like any other message.
    if (isForThread && thread === undefined && (responseUrl !== undefined || !isTokenRefused(error)))
      return explainMissingRoot(runtime, leased, error.code);
    if (isForThread ? isShutOut(error) : isTokenRefused(error)) {
      await markStalled(runtime, leased, { type: effect.type, reason: error.code }, { isShutOut: true });
      return leased.pause();
    }
    return leased.delivered({ aside: asideOf(runtime, leased, error.code) });
  }
  const isUnclear = error instanceof SlackFailure && error.kind === 'unclear';
  if (isUnclear && effect.type === 'whisper' && leased.task.tries >= MAX_WHISPER_TRIES) {
    return leased.delivered({ aside: asideOf(runtime, leased, error.code) });
  }
  if (leased.task.tries >= STALLED_TRIES) {
    const { code, error: name } = traceOf(error);
    await markStalled(runtime, leased, { type: effect.type, reason: code ?? name });
  }
  return retryLater(leased, error);
}

/** Sends the first effect in the outbox, and decides what a failure means for the conversation. */
export async function deliver(runtime: Runtime, leased: LeasedConversation, screen?: Screen): Promise<Work> {
  const { data: effect } = storedEffectSchema.safeParse(leased.task.item);
  if (!effect) {
    runtime.logger.error({ conversation: leased.id }, 'Unreadable effect set aside');
    return leased.delivered({ aside: asideOf(runtime, leased, 'invalid_effect') });
  }
  const screened = screen ? await screen.beforeSend(effect) : effect;
  if ('kind' in screened) return screened;
  try {
    return await send(runtime, leased, screened);
  } catch (error) {
    if (error instanceof LeaseLost) throw error;
    runtime.logger.warn(
      { conversation: leased.id, effect: effect.type, ...traceOf(error) },
      'Delivery failed',
    );
    return afterFailure(runtime, leased, effect, error);
  }
}
