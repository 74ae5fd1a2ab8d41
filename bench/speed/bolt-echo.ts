// The ceiling: Bolt as it comes, with no state. It posts an echo and updates a message.
import { App, LogLevel } from '@slack/bolt';
import type { KnownBlock } from '@slack/types';
import { CHOICES, HINT } from './words.js';

const app = new App({
  token: process.env.SLACK_BOT_TOKEN,
  signingSecret: process.env.SLACK_SIGNING_SECRET,
  clientOptions: { slackApiUrl: process.env.SLACK_API_URL },
  convoStore: false,
  logLevel: LogLevel.WARN,
});

const section = (text: string): KnownBlock => ({ type: 'section', text: { type: 'mrkdwn', text } });
const buttons: KnownBlock = {
  type: 'actions',
  elements: CHOICES.map((text) => ({ type: 'button', action_id: text, text: { type: 'plain_text', text } })),
};

function ask(channel: string, thread: string, text: string): Promise<unknown> {
  const blocks = [section(text), section(HINT), buttons];
  return app.client.chat.postMessage({ channel, thread_ts: thread, text, blocks });
}

app.event('app_mention', async ({ event }) => {
  await ask(event.channel, event.ts, event.text);
});
app.message(async ({ message }) => {
  if (message.subtype !== undefined || !message.thread_ts) return;
  const { channel, thread_ts: ts, text = '' } = message;
  await ask(channel, ts, text);
  // With no state it can't know its last post, so it updates the root.
  await app.client.chat.update({ channel, ts, text, blocks: [section(text), section(HINT)] });
});

const address = (await app.start({ port: 0, host: '127.0.0.1' })).address();
const url = `http://127.0.0.1:${typeof address === 'object' ? address?.port : ''}`;
console.log(JSON.stringify({ msg: 'ready', url }));
