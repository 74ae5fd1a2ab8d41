import { App, LogLevel } from '@slack/bolt';
import type { Button, KnownBlock, ModalView } from '@slack/types';
import type { Slack } from '../../sandbox/index.js';

const plain = (text: string) => ({ type: 'plain_text' as const, text });
const mrkdwn = (text: string) => ({ type: 'mrkdwn' as const, text });
const cell = (text: string) => ({ type: 'raw_text' as const, text });
const option = (text: string) => ({ text: plain(text), value: text.toLowerCase() });
const button = (text: string, more: Partial<Button> = {}): Button => ({
  type: 'button',
  text: plain(text),
  action_id: text,
  ...more,
});

export const PRD =
  '# Saved searches\n\nPeople **save** a search. <script>alert(1)</script>\n\n| Id | Criterion |\n|---|---|\n| AC-1 | Saves in `200 ms` |\n\n- [x] Agreed\n- [ ] Built\n';

export const question = (title: string): KnownBlock[] => [
  { type: 'header', text: plain(title) },
  {
    type: 'section',
    block_id: 'question',
    text: mrkdwn(
      ':dart: *Who* is this for, <@UANA>? See <https://example.com|the guide>.\n&gt; p95 &lt; 200ms\n```npm test```',
    ),
    fields: [mrkdwn('*Owner*\nAna'), mrkdwn('*Branch*\n`spec/saved_searches`')],
    accessory: { type: 'overflow', action_id: 'More', options: [option('Undo'), option('Pause')] },
  },
  {
    type: 'table',
    rows: [
      [cell('Topic'), cell('State')],
      [cell('Users'), cell('Open')],
    ],
  },
  { type: 'divider' },
  {
    type: 'actions',
    block_id: 'choices',
    elements: [
      button('Review', { style: 'primary' }),
      button('Skip'),
      button('Guide', { url: 'https://example.com' }),
    ],
  },
  { type: 'context', elements: [mrkdwn('Question 1 of _about_ 8')] },
];

export const targets: KnownBlock[] = [
  { type: 'markdown', text: '## Ranked' },
  {
    type: 'data_table',
    caption: 'Targets',
    rows: [
      [cell('Target'), cell('Action')],
      [cell('Cache'), { type: 'action_cell', element: button('Skip') }],
    ],
  },
];

export const form = (title: string): ModalView => ({
  type: 'modal',
  callback_id: 'review',
  title: plain(title),
  submit: plain('Save'),
  blocks: [
    {
      type: 'input',
      block_id: 'name',
      label: plain('Name'),
      element: { type: 'plain_text_input', action_id: 'value' },
    },
    {
      type: 'input',
      block_id: 'size',
      label: plain('Size'),
      element: { type: 'static_select', action_id: 'value', options: [option('Small'), option('Large')] },
    },
    {
      type: 'input',
      block_id: 'who',
      label: plain('Approvers'),
      optional: true,
      element: { type: 'multi_users_select', action_id: 'value' },
    },
    {
      type: 'input',
      block_id: 'notes',
      label: plain('Notes'),
      optional: true,
      element: { type: 'file_input', action_id: 'value' },
    },
  ],
});

/** A Bolt app that uses each thing the page can show, and keeps what it was sent. */
export async function startTinyBot(slack: Slack) {
  const app = new App({
    token: slack.botToken,
    appToken: slack.appToken,
    socketMode: true,
    logLevel: LogLevel.ERROR,
    clientOptions: { slackApiUrl: slack.apiUrl },
  });
  const submissions: unknown[] = [];

  app.command('/discover', async ({ ack, command, client }) => {
    await ack();
    const channel = command.channel_id;
    const root = await client.chat.postMessage({
      channel,
      text: `<@${command.user_id}> is exploring *${command.text}*`,
    });
    await client.chat.postMessage({ channel, thread_ts: root.ts, text: 'Users', blocks: question('Users') });
  });
  app.action(/Skip|More|Review/, async ({ ack, action, body, client }) => {
    await ack();
    if (body.type !== 'block_actions' || !body.channel) return;
    const place = { channel: body.channel.id, thread_ts: String(body.message?.thread_ts) };
    if (action.type === 'overflow') {
      await client.chat.postEphemeral({
        ...place,
        user: body.user.id,
        text: `You chose ${action.selected_option.value}`,
      });
    } else if (action.type === 'button' && action.action_id === 'Review') {
      await client.views.open({ trigger_id: body.trigger_id, view: form('Review') });
    } else {
      await client.filesUploadV2({
        channel_id: place.channel,
        thread_ts: place.thread_ts,
        filename: 'PRD.md',
        content: PRD,
      });
    }
  });
  app.shortcut('start_spec', ({ ack }) => ack());
  app.view('review', async ({ ack, view }) => {
    if (view.state.values.name?.value?.value === 'taken') {
      return ack({ response_action: 'errors', errors: { name: 'That name is in use.' } });
    }
    submissions.push(view.state.values);
    await ack();
  });

  await app.start();
  await slack.connected();
  return { client: app.client, submissions, stop: () => app.stop() };
}
