import { setTimeout as sleep } from 'node:timers/promises';
import type { FormTarget } from '../schemas/command.js';
import type { Form, Message } from '../schemas/message.js';
import { refusal } from '../src/app/commands/answers.js';
import { answerKey } from '../src/app/commands/buttons.js';
import { LookUpFailed } from '../src/app/commands/commands.js';
import { messageOf, type Reply } from '../src/app/commands/subcommand.js';
import { traceOf } from '../src/runtime/conversation/trace.js';
import { Refusal } from '../src/refusal.js';
import { failureOf, SlackFailure } from '../src/adapters/slack/errors.js';
import { renderForm } from '../src/adapters/slack/form.js';
import { note } from '../src/adapters/slack/markup.js';
import { renderMessage, type Page } from '../src/adapters/slack/render.js';
import type { Services } from './services.js';

const RESPONSE_URL_USES = 5;
/** An answer outside a conversation has no outbox, and shutdown waits for it. */
const LIMIT_PATIENCE_MS = 10_000;
const REDIS_REFUSALS = new Map<string | undefined, string>([
  ['OOM', 'is out of memory'],
  ['MISCONF', "can't write to its disk"],
  ['READONLY', 'is read-only'],
  ['NOREPLICAS', 'has too few replicas to take a write'],
]);

/** What to tell the person about an error. Nobody retries a command or a click for them. */
export function explain({ logger }: Services, error: unknown): string {
  if (error instanceof Refusal || error instanceof LookUpFailed) return error.message;
  const trace = traceOf(error);
  logger.error(trace, 'a command or click was not stored');
  const cause = REDIS_REFUSALS.get(trace.code);
  if (cause)
    return `I couldn't save that, so nothing has changed. Redis, where I keep conversations, ${cause}. Tell whoever runs me, then try again.`;
  // The connection broke with the command on its way, and Redis may have carried it out.
  if (trace.error === 'MaxRetriesPerRequestError')
    return "I lost touch with Redis, and can't tell whether that was saved. If nothing comes of it in a minute, try again.";
  return "I couldn't save that, so nothing has changed. Try again in a minute. If it keeps happening, ask whoever runs me to check Redis.";
}

function written({ logger }: Services, reply: Reply): Promise<Message> {
  return messageOf(reply).catch((error: unknown) => {
    logger.error(traceOf(error), 'a command was not answered');
    return refusal("I couldn't look that up. Try again in a minute.");
  });
}

/** Answers a command or a click, for that person's eyes only. This works even where the bot can't post. */
export function respond(services: Services, url: string | undefined, reply: Reply, request: string): void {
  services.background.run('answer privately', async () =>
    respondNow(services, url, await written(services, reply), request),
  );
}

/**
 * Await it before acknowledging what wasn't carried out. If it throws there is no acknowledgement, so Slack
 * shows an error of its own and the person is never left thinking that it worked.
 */
export async function respondNow(
  services: Services,
  url: string | undefined,
  message: Message,
  request: string,
  thread?: string,
): Promise<void> {
  if (!url) return;
  const pages = renderMessage(message, answerKey(request));
  const sent =
    pages.length <= RESPONSE_URL_USES
      ? pages
      : [...pages.slice(0, RESPONSE_URL_USES - 1), ...cutShort(request)];
  for (const { text, blocks } of sent) {
    const body = { response_type: 'ephemeral', replace_original: false, thread_ts: thread, text, blocks };
    await services.slack.postTo(url, JSON.stringify(body), 'application/json');
  }
}

function cutShort(request: string): Page[] {
  const parts = [note('The rest is more than Slack lets me show in an answer to a command.')];
  return renderMessage({ topic: 'notice', parts }, answerKey(request));
}

/** `url` is the `response_url` of a click on the note. */
export function removeNote(services: Services, url: string | undefined): void {
  if (!url) return;
  const body = JSON.stringify({ delete_original: true });
  services.background.run('remove a private note', () =>
    services.slack.postTo(url, body, 'application/json'),
  );
}

export interface Asker {
  user: string;
  channel: string;
  thread: string | undefined;
  /** In the bot's direct messages, where an ordinary message is private and also lasts. */
  direct: boolean;
}

async function outlastingLimits(call: () => Promise<unknown>, patienceMs = LIMIT_PATIENCE_MS): Promise<void> {
  try {
    await call();
  } catch (error) {
    const { kind, retryAfterMs } = failureOf(error);
    if (kind !== 'rate_limited' || retryAfterMs > patienceMs) throw error;
    await sleep(retryAfterMs);
    await outlastingLimits(call, patienceMs - retryAfterMs);
  }
}

/** Answers a message, for its author's eyes only. */
export function answerMessage(
  services: Services,
  { user, channel, thread, direct }: Asker,
  reply: Reply,
  request: string,
): void {
  services.background.run('answer a message', async () => {
    for (const page of renderMessage(await written(services, reply), answerKey(request))) {
      const { text, blocks } = page;
      await outlastingLimits(() =>
        services.slack.call<unknown>((web) =>
          direct
            ? web.chat.postMessage({ ...page, channel, thread_ts: thread })
            : web.chat.postEphemeral({ channel, user, thread_ts: thread, text, blocks }),
        ),
      );
    }
  });
}

export async function openForm(
  { slack }: Services,
  triggerId: string,
  form: Form,
  target: FormTarget,
): Promise<void> {
  const view = renderForm(form, JSON.stringify(target));
  try {
    await slack.call((web) => web.views.open({ trigger_id: triggerId, view }));
  } catch (error) {
    if (!(error instanceof SlackFailure)) throw error;
    throw new Refusal(`Slack didn't open the form (${error.code}). Nothing has changed. Try again.`);
  }
}
