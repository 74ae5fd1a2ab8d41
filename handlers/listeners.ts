import type { App } from '@slack/bolt';
import { FORM_CALLBACK_ID } from '../src/adapters/slack/form.js';
import { onClick } from './click.js';
import type { Services } from './services.js';
import { onFormSubmitted } from './form.js';
import { onHomeOpened } from './home.js';
import { SPEC_SHORTCUT } from './manifest.js';
import { onMessage } from './message.js';
import { noteSharing } from './sharing.js';
import { onShortcut } from './shortcut.js';
import { onSlashCommand } from './slash-command.js';

const ANY = /^/;
const MESSAGE_EVENTS = ['message', 'app_mention'];

/** Every kind of payload that the bot listens for. `manifest.ts` asks Slack for the same ones. */
export function registerListeners(app: App, services: Services): void {
  app.use(({ body, next }) => {
    noteSharing(services, body);
    // Nearly every payload is a message. Taking it here spares Bolt trying it on each listener below.
    return 'event' in body && MESSAGE_EVENTS.includes(body.event.type)
      ? onMessage(services, body.event)
      : next();
  });
  // Any name, because a workspace that already has a /discover gives the command another.
  app.command(ANY, ({ body, ack }) => onSlashCommand(services, body, ack));
  app.event('app_home_opened', async ({ event }) => onHomeOpened(services, event));
  app.shortcut(SPEC_SHORTCUT.callback_id, ({ body, ack }) => onShortcut(services, body, ack));
  app.action(ANY, ({ body, ack }) => onClick(services, body, ack));
  app.view(FORM_CALLBACK_ID, async ({ body, ack }) => {
    const response = await onFormSubmitted(services, body);
    await (response ? ack(response) : ack());
  });
}
