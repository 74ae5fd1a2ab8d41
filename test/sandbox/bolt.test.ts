import type { BlockAction, types } from '@slack/bolt';
import { describe, expect, test } from 'vitest';
import { buttonsOf, textOf } from '../../sandbox/index.js';
import { button, connectApp, openSlack, plain, section } from './small-app.js';

const form = (initial: string, blockId = 'title'): types.ModalView => ({
  type: 'modal',
  callback_id: 'form',
  notify_on_close: true,
  title: plain('Idea'),
  submit: plain('Save'),
  blocks: [
    {
      type: 'input',
      block_id: blockId,
      label: plain('Title'),
      element: { type: 'plain_text_input', action_id: 'it', initial_value: initial },
    },
    {
      type: 'input',
      block_id: 'size',
      label: plain('Size'),
      element: { type: 'static_select', action_id: 'it', options: [{ text: plain('Small'), value: 's' }] },
    },
    {
      type: 'input',
      block_id: 'who',
      optional: true,
      label: plain('Who'),
      element: { type: 'multi_users_select', action_id: 'it' },
    },
    {
      type: 'input',
      block_id: 'file',
      optional: true,
      label: plain('File'),
      element: { type: 'file_input', action_id: 'it' },
    },
  ],
});

describe.each(['socket', 'http'])('a Bolt app over %s', (transport) => {
  async function start(options?: Parameters<typeof openSlack>[0]) {
    const opened = await openSlack(options);
    return { ...opened, app: await connectApp(opened.slack, transport), ana: opened.slack.as('UANA') };
  }

  test('answers a command in its acknowledgement and through its response_url', async () => {
    const { slack, app, ana } = await start();
    app.command('/discover', async ({ ack, command, respond }) => {
      await ack(`Got ${command.text}`);
      await respond('And more');
    });
    expect(await ana.command('CPRIVATE', 'a < b')).toMatchObject({ acked: true });
    await slack.until(() => ana.ephemerals().length === 2);
    expect(ana.ephemerals().map(textOf).toSorted()).toEqual(['And more', 'Got a < b']);
    expect(slack.as('UBEN').ephemerals()).toEqual([]);
    expect(slack.violations).toEqual([]);
  });

  test('hears a mention twice, in either order, and replies in the thread', async () => {
    const { slack, app, ana } = await start();
    app.event('app_mention', async ({ event, say }) => {
      await say({ text: 'Hello', thread_ts: event.ts });
    });
    const root = await ana.post('CGENERAL', '@discover hi');
    expect(root.deliveries.map(({ type }) => type)).toEqual(['message', 'app_mention']);
    expect(await slack.until(() => slack.thread('CGENERAL', root.ts)[1])).toMatchObject({
      text: 'Hello',
      parent_user_id: 'UANA',
    });

    slack.faults.mentionOrder = 'mention_first';
    const again = await ana.post('CGENERAL', '@discover again');
    expect(again.deliveries.map(({ type }) => type)).toEqual(['app_mention', 'message']);
    expect(new Set(again.deliveries.map(({ payload }) => payload.event_id)).size).toBe(2);
    await slack.until(() => slack.thread('CGENERAL', again.ts)[1]);
    expect(await ana.post('CRANDOM', '@discover hi')).toMatchObject({ acked: false, failure: 'not_sent' });
  });

  test('hears broadcasts, files, edits, previews and deletions', async () => {
    const { slack, app, ana } = await start();
    const heard: unknown[] = [];
    app.event('message', async ({ event }) => void heard.push(event.subtype));
    const root = await ana.post('CGENERAL', 'See https://example.com');
    const reply = await ana.post('CGENERAL', 'all', { thread: root.ts, broadcast: true });
    await ana.post('CGENERAL', '', { thread: root.ts, files: [{ name: 'a.json', content: '{}' }] });
    await ana.edit(reply, 'everybody');
    await slack.previewLink(root);
    expect(slack.history('CGENERAL').map(textOf)).toEqual(['See <https://example.com>', 'everybody']);
    await ana.delete(reply);
    await expect
      .poll(() => heard)
      .toEqual([
        undefined,
        'thread_broadcast',
        'file_share',
        'message_changed',
        'message_changed',
        'message_deleted',
      ]);
    expect(slack.history('CGENERAL')).toMatchObject([{ reply_count: 1 }]);
  });

  test('takes clicks, also on a stale copy and in a menu', async () => {
    const { slack, app, ana, client } = await start();
    app.action<BlockAction>(/./, async ({ ack, action, body, respond }) => {
      const value = action.type === 'overflow' ? action.selected_option.value : action.action_id;
      await respond({ text: `${body.user.id}: ${value}` });
      await ack();
    });
    const menu = {
      type: 'overflow' as const,
      action_id: 'menu',
      options: [{ text: plain('Cancel'), value: 'c' }],
    };
    const blocks = [
      section('Go?'),
      { type: 'actions' as const, block_id: 'row', elements: [button('Yes'), menu] },
    ];
    await client.chat.postMessage({ channel: 'CGENERAL', text: 'Go?', blocks });
    const question = await slack.until(() => slack.history('CGENERAL')[0]);
    expect(buttonsOf(question)).toEqual(['Yes', 'Cancel']);
    await ana.click(question, 'Yes');
    expect(slack.history('CGENERAL').map(textOf)).toEqual(['UANA: Yes']);
    await slack.as('UBEN').click(question, { block_id: 'row', action_id: 'menu', value: 'c' });
    expect(slack.history('CGENERAL').map(textOf)).toEqual(['UBEN: c']);
    await expect(ana.click(question, 'No')).rejects.toThrow('only ["Yes","Cancel"]');
  });

  test('runs a modal: required fields, errors, an update that keeps old input, and the end', async () => {
    const { slack, app, ana, client } = await start();
    const submitted: unknown[] = [];
    app.shortcut('open', async ({ ack, body }) => {
      await client.views.open({ trigger_id: body.trigger_id, view: form('first') });
      await ack();
    });
    app.view('form', async ({ ack, view }) => {
      submitted.push(view.state.values);
      if (submitted.length === 1) await ack({ response_action: 'errors', errors: { title: 'Too vague' } });
      else if (submitted.length === 2) await ack({ response_action: 'update', view: form('ignored') });
      else if (submitted.length === 3)
        await ack({ response_action: 'update', view: form('fresh', 'title2') });
      else await ack();
    });
    await ana.shortcut(await ana.post('CGENERAL', 'An idea'), 'open');

    expect(await ana.submit()).toMatchObject({
      failure: 'not_sent',
      errors: { size: 'This field is required.' },
    });
    expect(await ana.submit({ Size: 'Small' })).toMatchObject({
      acked: true,
      errors: { title: 'Too vague' },
    });
    await ana.submit({ Title: 'a < b', who: ['Ben'], File: [{ name: 'a.csv', content: 'x' }] });
    await ana.submit();
    await ana.submit();
    expect(submitted).toMatchObject([
      { title: { it: { value: 'first' } }, size: { it: { selected_option: { value: 's' } } } },
      { who: { it: { selected_users: ['UBEN'] } }, file: { it: { files: [{ name: 'a.csv' }] } } },
      { title: { it: { value: 'a < b' } } },
      { title2: { it: { value: 'fresh' } } },
    ]);
    expect(ana.modal()).toBeUndefined();

    await ana.shortcut(await ana.post('CGENERAL', 'Another'), 'open');
    app.view({ callback_id: 'form', type: 'view_closed' }, ({ ack }) => ack());
    expect(await ana.closeModal()).toMatchObject({ acked: true });
    expect(slack.violations).toEqual([]);
  });

  test('publishes a Home tab whose buttons work', async () => {
    const { slack, app, ana, client } = await start();
    app.event('app_home_opened', async ({ event }) => {
      const blocks = [{ ...section('Welcome'), accessory: button('Start') }];
      await client.views.publish({ user_id: event.user, view: { type: 'home', blocks } });
    });
    app.action('Start', ({ ack }) => ack());
    await ana.openHome();
    const home = await slack.until(() => ana.home());
    expect(textOf(home)).toBe('Welcome');
    expect(await ana.click(home, 'Start')).toMatchObject({ acked: true });
  });

  test('sees retry numbers, and held events in the order they are let go', async () => {
    const { slack, app, ana } = await start();
    const heard: string[] = [];
    app.event('message', async ({ event, context }) => {
      if (!event.subtype) heard.push(`${event.text} ${context.retryNum ?? 0}`);
    });
    slack.faults.hold();
    const one = await ana.post('CGENERAL', 'one');
    await ana.post('CGENERAL', 'two');
    expect(one.failure).toBe('held');
    await slack.faults.release((held) => held.toReversed());
    for (const delivery of one.deliveries) await slack.faults.redeliver(delivery, 2);
    await expect.poll(() => heard).toEqual(['two 0', 'one 0', 'one 2']);
  });

  test('is not sent an unacknowledged command again', async () => {
    const { slack, app, ana } = await start({ ackTimeoutMs: 50, retryDelaysMs: [0] });
    const sent: string[] = [];
    slack.onChange((change) => change.type === 'delivery' && sent.push(change.delivery.kind));
    app.command('/discover', async ({ ack }) => {
      await slack.until(() => sent.includes('event'));
      await ack().catch(() => undefined);
    });
    expect(await ana.command('CGENERAL', 'slow')).toMatchObject({ acked: false, failure: 'timeout' });
    await ana.post('CGENERAL', 'later');
    await ana.post('CGENERAL', 'later still');
    expect(sent.filter((kind) => kind === 'command')).toHaveLength(1);
  });
});

test('an event that finds no connection, or a bad status, is retried three times', async () => {
  const { slack } = await openSlack({ retryDelaysMs: [0, 0, 0] });
  const retries: number[] = [];
  slack.onChange((change) => change.type === 'delivery' && retries.push(change.retryNum));
  expect(await slack.as('UANA').post('CGENERAL', 'hi')).toMatchObject({ failure: 'no_connection' });
  await slack.until(() => retries.length === 4);
  slack.deliverTo([`${slack.url}/nowhere`]);
  expect(await slack.as('UANA').post('CGENERAL', 'hi')).toMatchObject({ failure: 'bad_status' });
  await slack.until(() => retries.length === 8);
  expect(retries).toEqual([0, 1, 2, 3, 0, 1, 2, 3]);
});

test("the bot's own post comes back to it, with its metadata", async () => {
  const { slack, client } = await openSlack();
  const app = await connectApp(slack, 'socket', { ignoreSelf: false });
  const heard = new Promise((resolve) => app.event('message', async ({ event }) => resolve(event)));
  const metadata = { event_type: 'note', event_payload: { key: 'k' } };
  await client.chat.postMessage({ channel: 'CGENERAL', text: 'hi', metadata });
  expect(await heard).toMatchObject({ bot_id: expect.any(String), user: slack.botUserId, metadata });
});

test('after a disconnect warning the app reconnects and hears the next event', async () => {
  const { slack } = await openSlack();
  await connectApp(slack, 'socket');
  let comingsAndGoings = 0;
  slack.onChange((change) => change.type === 'connection' && comingsAndGoings++);
  slack.faults.disconnect('warning');
  await slack.until(() => comingsAndGoings === 2);
  expect(slack.connections()).toBe(1);
  expect(await slack.as('UANA').post('CGENERAL', 'hi')).toMatchObject({ acked: true });
});

test('each payload goes to one of ten connections, and an eleventh is refused', async () => {
  const { slack, call } = await openSlack();
  const heardBy: number[] = [];
  for (let index = 0; index < 10; index++) {
    const app = await connectApp(slack, 'socket');
    app.command('/discover', ({ ack }) => (heardBy.push(index), ack()));
  }
  for (let index = 0; index < 10; index++) await slack.as('UANA').command('CGENERAL', 'hi');
  expect(heardBy.toSorted((a, b) => a - b)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
  expect(await call('apps.connections.open', {}, slack.appToken)).toMatchObject({
    error: 'too_many_connections',
  });
  slack.faults.dropSockets();
  expect(await slack.as('UANA').command('CGENERAL', 'hi')).toMatchObject({ failure: 'no_connection' });
});
