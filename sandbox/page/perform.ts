import type {
  Attachment,
  InputValue,
  Outcome as Delivered,
  Message,
  Person,
  Slack,
  User,
  View,
} from '../index.js';
import { commandIn } from '../text.js';
import type { Action } from './actions.js';
import type { WhatIf } from './what-if.js';
import type { FieldValue, Outcome, Upload } from './wire.js';

const SILENCES: Record<NonNullable<Delivered['failure']>, string | undefined> = {
  no_connection: "The bot didn't acknowledge that: it isn't connected.",
  timeout: "The bot didn't acknowledge that in time.",
  bad_status: "The bot didn't acknowledge that: it answered with an error.",
  not_sent: undefined,
  held: "The bot is away, and didn't hear that.",
};

function report({ failure }: Delivered): Outcome {
  return { notice: failure && SILENCES[failure] };
}

function attachment({ name, base64 }: Upload): Attachment {
  return { name, content: Buffer.from(base64, 'base64') };
}

function inputValue(value: FieldValue): InputValue {
  return typeof value === 'string' || Array.isArray(value) ? value : value.files.map(attachment);
}

function findMessage(slack: Slack, person: Person, where: { channel: string; ts: string }): Message {
  const message = slack.message(where.channel, where.ts);
  if (!message || (message.visibleTo ?? person.id) !== person.id) throw new Error('That message is gone.');
  return message;
}

function findForwardable(slack: Slack, person: Person, where: { channel: string; ts: string }): Message {
  const isMember = slack.channels().some(({ id, members }) => id === where.channel && members.has(person.id));
  if (!isMember) throw new Error('You can forward only from a channel that you are in.');
  const message = findMessage(slack, person, where);
  if (message.visibleTo) throw new Error("A message that only you can see can't be forwarded.");
  return message;
}

function findModal(person: Person, id: string): View {
  const modal = person.modal();
  if (modal?.id !== id) throw new Error('That form is no longer open.');
  return modal;
}

function findView(person: Person, id: string): View {
  const home = person.home();
  return home?.id === id ? home : findModal(person, id);
}

/** Slack's own command, which the bot asks for in a channel that it can't post in. */
function invite(slack: Slack, person: Person, channelId: string, text: string): Outcome {
  const channel = slack.channels().find(({ id, members }) => id === channelId && members.has(person.id));
  const mention = `@${slack.users().find(({ id }) => id === slack.botUserId)?.name}`;
  if (!channel || channel.kind === 'dm') throw new Error('/invite works only in a channel that you are in.');
  if (!text.includes(mention)) throw new Error(`The sandbox can invite only the bot: /invite ${mention}`);
  slack.inviteBot(channelId);
  return { notice: `${mention} is now in #${channel.name}.` };
}

async function say(slack: Slack, person: Person, action: Extract<Action, { type: 'say' }>): Promise<Outcome> {
  const { channel, text, thread, broadcast, table, throughApp } = action;
  const forward = action.forward && findForwardable(slack, person, action.forward);
  const files = action.files?.length ? action.files.map(attachment) : undefined;
  // Only Slack's own composer runs a command.
  const command = !forward && !throughApp && commandIn(text);
  if (!command)
    return report(await person.post(channel, text, { thread, files, broadcast, forward, table, throughApp }));
  if (thread) throw new Error(`${command} is not supported in threads. Sorry!`);
  if (files ?? table) {
    const extra = files ? 'file' : 'table';
    throw new Error(`A slash command can't carry a ${extra}. Mention the bot in a message instead.`);
  }
  if (command === '/invite') return invite(slack, person, channel, text);
  const { notice } = report(await person.command(channel, text));
  // Slack never retries a command, so the text goes back to its author.
  return { refusal: notice };
}

/** Does the action as that person. Throws, with a reason for them, when they couldn't have done it in Slack. */
export async function perform(
  { slack, whatIf }: { slack: Slack; whatIf: WhatIf },
  user: User,
  action: Action,
): Promise<Outcome> {
  if (user.deactivated && action.type !== 'reactivate')
    throw new Error(`${user.name}'s account is deactivated.`);
  const person = slack.as(user.id);
  switch (action.type) {
    case 'say':
      return say(slack, person, action);
    case 'edit':
      return report(await person.edit(findMessage(slack, person, action.message), action.text));
    case 'delete':
      return report(await person.delete(findMessage(slack, person, action.message)));
    case 'shortcut':
      return report(await person.shortcut(findMessage(slack, person, action.message), action.callbackId));
    case 'press': {
      const { on, blockId, actionId, option } = action;
      const surface = 'view' in on ? findView(person, on.view) : findMessage(slack, person, on);
      return report(await person.click(surface, { block_id: blockId, action_id: actionId, value: option }));
    }
    case 'submit': {
      findModal(person, action.view);
      const values = Object.entries(action.values).map(
        ([block, value]) => [block, inputValue(value)] as const,
      );
      const delivered = await person.submit(Object.fromEntries(values));
      return { ...report(delivered), errors: delivered.errors };
    }
    case 'open_home':
      return report(await person.openHome());
    case 'close':
      findModal(person, action.view);
      return report(await person.closeModal());
    case 'share':
    case 'unshare':
      await whatIf.share(action.channel, action.type === 'share');
      return {};
    case 'deactivate':
    case 'reactivate':
      whatIf.deactivate(action.user, action.type === 'deactivate');
      return {};
    case 'bot_away':
    case 'bot_back':
      await whatIf.sendBotAway(action.type === 'bot_away');
      return {};
  }
}
