// The runtime's outbound calls, against an emulator of Slack's Web API that this project didn't write.
// emulate 0.12.2 implements every Web API method that the runtime calls. It has no slash commands, so it gives
// no `response_url`. It doesn't validate blocks either: the sandbox covers both.
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { createEmulator } from 'emulate';
import { expect, onTestFinished, test } from 'vitest';
import { conversationIdFor } from '../../src/runtime/conversation/conversations.js';
import { renderForm } from '../../src/adapters/slack/form.js';
import { renderMessage } from '../../src/adapters/slack/render.js';
import { emit, saying, start } from './echo-flow.js';
import { loopbackFetch, useRig } from './rig.js';

const rig = useRig();

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

test('a whole conversation passes against emulate', async () => {
  const port = await freePort();
  const baseUrl = `http://127.0.0.1:${port}`;
  const token = 'xoxb-emulate';
  const seed = { slack: { users: [{ name: 'ben' }], tokens: [{ token, user_id: 'U000000001' }] } };
  const emulator = await createEmulator({ service: 'slack', port, hostname: '127.0.0.1', baseUrl, seed });
  onTestFinished(() => emulator.close());

  const answers = new Map<string, boolean>();
  let loseNextPost = true;
  const recording: typeof fetch = async (input, init) => {
    const response = await loopbackFetch(input, init);
    const [, method] = new Request(input).url.split('/api/');
    if (method) answers.set(method, (answers.get(method) ?? true) && (await response.clone().json()).ok);
    if (method !== 'chat.postMessage' || !loseNextPost) return response;
    loseNextPost = false;
    throw new Error('The response was lost');
  };
  const { client, conversations } = await rig.startProcess({
    apiUrl: `${baseUrl}/api/`,
    token,
    fetch: recording,
  });
  const { team, botUserId } = await client.identify();
  const channel = String(
    (await client.call((web) => web.conversations.create({ name: 'specs' }))).channel?.id,
  );
  const ben = String(
    (await client.call((web) => web.users.list({}))).members?.find(({ name }) => name === 'ben')?.id,
  );
  await client.call((web) => web.conversations.invite({ channel, users: ben }));
  await client.call((web) => web.conversations.leave({ channel }));
  await client.call((web) => web.conversations.join({ channel }));

  const id = conversationIdFor('emulate');
  await conversations.open({ id, place: { team, channel, shared: false }, event: start(), dedupeKey: id });
  await conversations.advance(id);
  await rig.settled();
  const thread = String((await conversations.openIn(team, channel))[0].thread);

  loseNextPost = true;
  await conversations.append(
    id,
    emit(
      { type: 'post', key: '$.2', message: saying('Question') },
      { type: 'update', key: '$.1', message: saying('Answered') },
      { type: 'whisper', key: '$.3', user: ben, message: saying('psst') },
      { type: 'direct', key: '$.4', user: ben, message: saying('for you') },
      { type: 'upload', key: '$.5', files: [{ name: 'PRD.md', content: '# PRD: café' }] },
    ),
  );
  await conversations.advance(id);
  await rig.settled();

  const [page] = renderMessage(saying('Question'), `${id}.2`);
  const twin = await client.call((web) => web.chat.postMessage({ channel, thread_ts: thread, ...page }));
  await conversations.noticeOwnPost({ channel, ts: String(twin.ts), key: `${id}.2` });
  await rig.settled();

  const { messages = [] } = await client.call((web) => web.conversations.replies({ channel, ts: thread }));
  expect(messages.map(({ text, files }) => files?.[0].name ?? text)).toEqual([
    'Answered',
    'Question',
    'PRD.md',
  ]);
  const { bytes } = await client.downloadFile({ id: String(messages[2].files?.[0].id), name: 'PRD.md' });
  expect(String(bytes)).toBe('# PRD: café');

  const trigger = await client.call((web) => web.apiCall('views.generateTriggerId', { user_id: botUserId }));
  const view = renderForm(
    { title: 'Edit', submit: 'Save', fields: [{ id: 'a', label: 'A', kind: 'line' }] },
    '',
  );
  await client.call((web) =>
    web.views.open({ trigger_id: String(Reflect.get(trigger, 'trigger_id')), view }),
  );

  expect([...answers].filter(([, ok]) => !ok)).toEqual([]);
  expect([...answers.keys()]).toEqual(
    expect.arrayContaining([
      'chat.postMessage',
      'chat.update',
      'chat.delete',
      'chat.postEphemeral',
      'conversations.history',
      'conversations.replies',
      'conversations.open',
      'files.getUploadURLExternal',
      'files.completeUploadExternal',
      'files.info',
    ]),
  );
});
