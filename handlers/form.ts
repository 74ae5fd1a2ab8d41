import type { ViewResponseAction } from '@slack/bolt';
import { formTargetSchema, type FormTarget } from '../schemas/command.js';
import type { ClickEvent } from '../schemas/event.js';
import { viewSubmissionSchema } from '../schemas/slack-payload.js';
import { subcommandNamed } from '../src/app/commands/commands.js';
import { conversationIdFor } from '../src/runtime/conversation/ids.js';
import { Refusal } from '../src/refusal.js';
import { plain, sections } from '../src/adapters/slack/blocks.js';
import { readFormValues, type FormValues } from '../src/adapters/slack/form.js';
import { escapeText } from '../src/adapters/slack/markup.js';
import { storeClick } from './click.js';
import { advance, type Services } from './services.js';
import { explain, removeNote, respond } from './private-answers.js';
import { people } from '../src/adapters/slack/writing.js';

interface Submission extends FormValues {
  user: string;
  dedupeKey: string;
}

/** Returns what goes in the acknowledgement: nothing to close the modal, or an error that keeps it open. */
export async function onFormSubmitted(
  services: Services,
  payload: unknown,
): Promise<ViewResponseAction | undefined> {
  const { user, view } = viewSubmissionSchema.parse(payload);
  try {
    const target = formTargetSchema.parse(JSON.parse(view.private_metadata));
    const entered = readFormValues(view);
    // After a late acknowledgement the modal stays open, and people send it again, perhaps with changes.
    const dedupeKey = `form:${services.workspace.team}:${conversationIdFor(view.id, JSON.stringify(entered.values))}`;
    const submission = { ...entered, user: user.id, dedupeKey };
    await (target.kind === 'click'
      ? sendToConversation(services, target, submission)
      : runCommand(services, target, submission));
    return undefined;
  } catch (error) {
    const reason = explain(services, error);
    const field = view.blocks.find(({ type }) => type === 'input')?.block_id;
    if (field) return { response_action: 'errors', errors: { [field]: reason } };
    const blocks = sections(escapeText(reason));
    return { response_action: 'update', view: { type: 'modal', title: plain('Not saved', 24), blocks } };
  }
}

async function sendToConversation(
  services: Services,
  { conversation, key, button, note }: Extract<FormTarget, { kind: 'click' }>,
  { user, values, userIds, files, dedupeKey }: Submission,
): Promise<void> {
  const atMs = services.now();
  const [by, chosen] = await Promise.all([services.directory.person(user), people(services, userIds)]);
  const click: ClickEvent = { type: 'click', atMs, by, key, button, values, people: chosen, files };
  // Stored, it would be turned away after the form had closed, and sending it again would count as a duplicate.
  if (by.unverified && !(await services.conversations.formFor(conversation, click)))
    throw new Refusal("Slack didn't tell me who you are just now, so I haven't taken this. Try again.");
  await storeClick(services, conversation, click, dedupeKey);
  removeNote(services, note);
}

async function runCommand(
  services: Services,
  { channel, source, responseUrl, ...target }: Extract<FormTarget, { kind: 'command' }>,
  { user, values, files, dedupeKey }: Submission,
): Promise<void> {
  const subcommand = subcommandNamed(target.subcommand);
  const { argument = '', flags } = subcommand.launcher?.read(values) ?? {};
  const id = conversationIdFor(dedupeKey);
  const answer = await services.commands.run(
    { subcommand, argument, flags: { ...target.flags, ...flags } },
    { id, dedupeKey, user, channel, source, files, responseUrl, typed: argument },
  );
  if (answer.kind === 'form') throw new Refusal('Write a few words here.');
  if (answer.kind === 'say') respond(services, responseUrl, answer.message, id);
  else advance(services, answer.conversation);
}
