import { slashCommandSchema } from '../schemas/slack-payload.js';
import { refusal } from '../src/app/commands/answers.js';
import { conversationIdFor } from '../src/runtime/conversation/ids.js';
import { advance, type Services } from './services.js';
import { explain, openForm, respond, respondNow } from './private-answers.js';
import { readWriting } from '../src/adapters/slack/writing.js';

export async function onSlashCommand(
  services: Services,
  payload: unknown,
  ack: () => Promise<void>,
): Promise<void> {
  const command = slashCommandSchema.parse(payload);
  const { user_id: user, channel_id: channel, response_url: responseUrl } = command;
  const dedupeKey = `command:${services.workspace.team}:${command.trigger_id}`;
  const id = conversationIdFor(dedupeKey);
  const { text } = await readWriting(services, { own: command.text, forwards: [] });
  const typed = text && `${command.command} ${text}`;
  try {
    const answer = await services.commands.runText(text, {
      id,
      dedupeKey,
      user,
      channel,
      responseUrl,
      typed,
    });
    if (answer.kind === 'started') advance(services, answer.conversation);
    else if (answer.kind === 'say') respond(services, responseUrl, answer.message, id);
    else {
      const { form, subcommand, flags } = answer;
      await openForm(services, command.trigger_id, form, {
        kind: 'command',
        subcommand,
        channel,
        flags,
        responseUrl,
      });
    }
  } catch (error) {
    await respondNow(services, responseUrl, refusal(explain(services, error), typed), id);
  }
  await ack();
}
