import type { ClickEvent } from '../schemas/event.js';
import { blockActionsSchema } from '../schemas/slack-payload.js';
import { refusal } from '../src/app/commands/answers.js';
import { readCommandButton, type CommandButton } from '../src/app/commands/buttons.js';
import { subcommandNamed } from '../src/app/commands/commands.js';
import { conversationIdFor } from '../src/runtime/conversation/ids.js';
import { Refusal } from '../src/refusal.js';
import { readClick } from '../src/adapters/slack/click.js';
import { conversationOf } from '../src/adapters/slack/keys.js';
import { requireSight, storeDirectReply } from './asked.js';
import { advance, type Services } from './services.js';
import { explain, openForm, removeNote, respond, respondNow } from './private-answers.js';

interface Press {
  key: string;
  button: string;
  user: string;
  channel: string;
  triggerId: string;
  responseUrl: string | undefined;
  /** The `response_url` again, if the button is on a private note. */
  note: string | undefined;
}

const FORGOTTEN = 'I no longer have what that button belongs to. Type /discover to start again.';

export async function onClick(services: Services, payload: unknown, ack: () => Promise<void>): Promise<void> {
  const { user, actions, container, message, channel, ...body } = blockActionsSchema.parse(payload);
  const pressed = readClick(actions[0]);
  // Slack has already opened a link.
  if (!pressed) return ack();
  const press: Press = {
    ...pressed,
    user: user.id,
    channel: channel?.id ?? container.channel_id ?? '',
    triggerId: body.trigger_id,
    responseUrl: body.response_url,
    note: container.is_ephemeral ? body.response_url : undefined,
  };
  try {
    const commandButton = readCommandButton(press);
    await (commandButton
      ? onCommandButton(services, press, commandButton)
      : onConversationButton(services, press));
  } catch (error) {
    const thread = message?.thread_ts ?? container.thread_ts;
    await respondNow(
      services,
      press.responseUrl,
      refusal(explain(services, error)),
      conversationIdFor(press.triggerId),
      thread,
    );
  }
  await ack();
}

async function onConversationButton(
  services: Services,
  { key, button, user, channel, triggerId, note }: Press,
): Promise<void> {
  const conversation = conversationOf(key);
  if (!conversation) throw new Refusal(FORGOTTEN);
  await requireSight(services, conversation, user, channel);
  const click: ClickEvent = {
    type: 'click',
    atMs: services.now(),
    by: await services.directory.person(user),
    key,
    button,
  };
  const form = await services.conversations.formFor(conversation, click);
  if (form) return openForm(services, triggerId, form, { kind: 'click', conversation, key, button, note });
  // A form can only open now. Stored, the click would count later as one that was sent without its form.
  const ifVouchedFor = { ...click, by: { ...click.by, access: 'member', admin: true } } as const;
  if (click.by.unverified && (await services.conversations.formFor(conversation, ifVouchedFor)))
    throw new Refusal("Slack didn't tell me who you are just now, so I didn't open the form. Try again.");
  await storeClick(services, conversation, click, `click:${services.workspace.team}:${triggerId}`);
  removeNote(services, note);
}

export async function storeClick(
  services: Services,
  conversation: string,
  click: ClickEvent,
  dedupeKey: string,
): Promise<void> {
  const stored = await services.conversations.append(conversation, click, dedupeKey);
  if (stored) advance(services, conversation);
  // `append` turns down a duplicate and a conversation that is gone alike. Only the second needs saying.
  const isNew = await services.ledger.firstSight(dedupeKey).catch(() => false);
  if (isNew && !stored) throw new Refusal(FORGOTTEN);
}

async function onCommandButton(
  services: Services,
  press: Press,
  { request, action, target }: CommandButton,
): Promise<void> {
  const { user, channel, responseUrl } = press;
  const kept = await services.ledger.kept(user, request);
  if (action === 'deliver') {
    if (kept?.kind !== 'reply') throw new Refusal(FORGOTTEN);
    const asking = conversationOf(target);
    const isStored = asking
      ? await storeDirectReply(services, { key: target, from: channel }, kept.event, kept.dedupeKey)
      : await services.conversations.append(target, kept.event, kept.dedupeKey);
    if (!isStored) throw new Refusal('That message has already gone to a thread.');
    advance(services, asking ?? target);
    return removeNote(services, responseUrl);
  }

  const command = kept?.kind === 'command' ? kept : undefined;
  if (action === 'run' && !command) throw new Refusal(FORGOTTEN);
  const { text = '', flags = { auto: false }, source } = command ?? {};
  const answer = await services.commands.run(
    { subcommand: subcommandNamed(target), argument: text, flags },
    // The kept request's own id, so that a second click starts nothing more.
    { id: request, dedupeKey: `held:${request}`, user, channel, source, responseUrl, typed: text },
  );
  if (answer.kind === 'say') return respond(services, responseUrl, answer.message, request);
  if (answer.kind === 'form') {
    const formTarget = { kind: 'command', subcommand: target, channel, flags, source, responseUrl } as const;
    return openForm(services, press.triggerId, answer.form, formTarget);
  }
  advance(services, answer.conversation);
  removeNote(services, responseUrl);
}
