import { expect, test } from 'vitest';
import { openSlack } from './small-app.js';

test('tokens, scopes and method names are checked', async () => {
  const { slack, client, call } = await openSlack({ scopes: ['chat:write'] });
  expect(await client.auth.test()).toMatchObject({
    user_id: slack.botUserId,
    response_metadata: { scopes: ['chat:write'] },
  });
  expect(await call('users.info', { user: 'UANA' })).toMatchObject({
    error: 'missing_scope',
    needed: 'users:read',
  });
  await call('auth.test', {}, 'xoxb-wrong');
  await call('apps.connections.open');
  await call('chat.shout');
  expect(slack.violations.map(({ error }) => error)).toEqual([
    'invalid_auth',
    'not_allowed_token_type',
    'unknown_method',
  ]);
});

test('the bot posts only where it is', async () => {
  const { slack, client, call } = await openSlack();
  const post = async (channel: string) => (await call('chat.postMessage', { channel, text: 'hi' })).error;
  expect([await post('CRANDOM'), await post('CPRIVATE'), await post('DANABEN')]).toEqual([
    'not_in_channel',
    'channel_not_found',
    'channel_not_found',
  ]);
  await client.conversations.join({ channel: 'CRANDOM' });
  expect([await post('CRANDOM'), await post(slack.dmWith('UANA'))]).toEqual([undefined, undefined]);
  slack.archive('CRANDOM');
  slack.removeBot('CGENERAL');
  expect([await post('CRANDOM'), await post('CGENERAL')]).toEqual(['is_archived', 'not_in_channel']);
  expect(slack.violations).toEqual([]);
});

test('guests, other organisations and shared channels can be told apart', async () => {
  const { slack, client } = await openSlack();
  const info = async (user: string) => (await client.users.info({ user })).user;
  expect(await info('UDEV')).toMatchObject({
    team_id: slack.teamId,
    is_restricted: false,
    tz_offset: 19_800,
  });
  expect(await info('UGUEST')).toMatchObject({ is_restricted: true });
  expect((await info('UEXT'))?.team_id).not.toBe(slack.teamId);
  expect((await client.conversations.info({ channel: 'CSHARED' })).channel?.is_ext_shared).toBe(true);
  await expect(slack.as('UEXT').post('CGENERAL', 'hi')).rejects.toThrow("Xan isn't in CGENERAL");
});

test('threads and history come in pages, with metadata on request', async () => {
  const { slack, client, call } = await openSlack();
  const channel = 'CGENERAL';
  const metadata = { event_type: 'note', event_payload: { key: 'k' } };
  const { ts } = await call('chat.postMessage', { channel, text: 'root', metadata });
  const numbers = Array.from({ length: 31 }, (_, index) => String(index));
  for (const text of numbers) await slack.as('UANA').post(channel, text, { thread: ts, broadcast: true });
  slack.faults.shortPages = true;
  const pagesOf = async (method: string, args: object) => {
    const pages: string[][] = [];
    let cursor = '';
    do {
      const page = await call(method, { channel, cursor, ...args });
      pages.push(page.messages.map(({ text }: { text: string }) => text));
      cursor = page.response_metadata.next_cursor;
    } while (cursor);
    return pages;
  };

  const replies = await pagesOf('conversations.replies', { ts });
  expect(replies.map((page) => page.length)).toEqual([15, 15, 4]);
  expect(replies.flatMap((page) => page.slice(1))).toEqual(numbers);
  expect((await pagesOf('conversations.history', { oldest: ts })).flat()).toEqual(numbers.toReversed());
  const oldest = slack.thread(channel, ts).at(-2)?.ts;
  expect(await pagesOf('conversations.replies', { ts, oldest })).toEqual([['root', '30']]);

  await client.chat.update({ channel, ts, text: 'changed' });
  const rootWith = async (include_all_metadata: boolean) =>
    (await client.conversations.replies({ channel, ts, include_all_metadata })).messages?.[0]?.metadata;
  expect([await rootWith(false), await rootWith(true)]).toEqual([{ event_type: 'note' }, metadata]);
  expect((await call('chat.getPermalink', { channel, message_ts: oldest })).permalink).toContain(
    `${slack.url}/archives/CGENERAL/p${oldest?.replace('.', '')}?thread_ts=${ts}`,
  );
});

test('an upload can be overtaken, downloaded, met by a sign-in page, and turned off', async () => {
  const { slack, client, call } = await openSlack();
  const { ts } = await call('chat.postMessage', { channel: 'CGENERAL', text: 'root' });
  const upload = () =>
    client.filesUploadV2({
      channel_id: 'CGENERAL',
      thread_ts: ts,
      filename: 'é.json',
      content: '{"é":1}\r\n',
    });
  slack.faults.lateShares = true;
  const id = (await upload()).files[0]?.files?.[0]?.id;
  await call('chat.postMessage', { channel: 'CGENERAL', thread_ts: ts, text: 'next' });
  expect(slack.thread('CGENERAL', ts).flatMap(({ files }) => files?.[0]?.id ?? [])).toEqual([id]);

  const { file } = await call('files.info', { file: id });
  expect(file).toMatchObject({
    mimetype: 'text/plain',
    shares: { public: { CGENERAL: [{ thread_ts: ts }] } },
  });
  const download = (token: string) =>
    fetch(file.url_private_download, { headers: { authorization: `Bearer ${token}` } });
  expect(await (await download(slack.botToken)).text()).toBe('{"é":1}\r\n');
  expect(await (await download('wrong')).text()).toContain('Sign in');
  slack.faults.signInPage = true;
  const page = await download(slack.botToken);
  expect([page.status, await page.text()]).toEqual([200, expect.stringContaining('Sign in')]);
  slack.faults.uploadsOff = true;
  await expect(upload()).rejects.toThrow('file_uploads_disabled');
  expect(slack.violations).toEqual([]);
});

test('a late share is not in the thread when its upload completes', async () => {
  const { slack, client } = await openSlack();
  slack.faults.lateShares = true;
  let shownAtCompletion;
  slack.onChange((change) => {
    if (change.type === 'call' && change.call.method === 'files.completeUploadExternal')
      shownAtCompletion = slack.history('CGENERAL').length;
  });
  await client.filesUploadV2({ channel_id: 'CGENERAL', filename: 'a.md', content: 'text' });
  await slack.until(() => slack.history('CGENERAL')[0]);
  expect(shownAtCompletion).toBe(0);
});

test("a shared channel's events hold only a stub of each file", async () => {
  const { slack } = await openSlack();
  const posted = await slack.as('UEXT').post('CSHARED', 'here', { files: [{ name: 'a.csv', content: 'x' }] });
  const stub = { id: posted.files?.[0]?.id, mode: 'file_access', file_access: 'check_file_info' };
  expect(posted.deliveries[0]?.payload).toHaveProperty('event.files', [stub]);
});

test('faults strike the calls they name, and only a lost response is applied', async () => {
  const { slack, send } = await openSlack();
  const method = 'chat.postMessage';
  const post = (text: string, channel = 'CGENERAL') => send(method, { channel, text });

  slack.faults.inject({ method, channel: 'CGENERAL', times: 2, kind: 'rate_limit', retryAfterSeconds: 7 });
  expect((await post('elsewhere', 'CHARDWARE')).status).toBe(200);
  expect((await post('limited')).headers.get('retry-after')).toBe('7');
  expect((await post('limited')).status).toBe(429);
  slack.faults.inject({ method, when: ({ text }) => text === 'lost', kind: 'lost_response' });
  slack.faults.inject({ method, kind: { error: 'invalid_blocks' } });
  expect(await (await post('refused')).json()).toEqual({ ok: false, error: 'invalid_blocks' });
  await expect(post('lost')).rejects.toThrow('fetch failed');
  slack.faults.random = () => 'server_error';
  expect((await post('failed')).status).toBe(500);
  slack.faults.inject({ method, kind: 'hang' });
  const hanging = post('hung');
  await slack.until(() => slack.calls.at(-1)?.fault === 'hang');
  slack.faults.clear();
  await expect(hanging).rejects.toThrow('fetch failed');

  slack.recordCalls = false;
  await post('fine');
  expect(slack.calls).toHaveLength(7);
  expect(slack.history('CGENERAL').map(({ text }) => text)).toEqual(['lost', 'fine']);
  expect(slack.violations).toEqual([]);
});

test("the page gets the routes that aren't Slack's", async () => {
  const { slack, call } = await openSlack({
    page: (req, res) => req.url === '/' && Boolean(res.end('page')),
  });
  expect(await (await fetch(slack.url)).text()).toBe('page');
  expect((await fetch(`${slack.url}/other`)).status).toBe(404);
  expect(await call('auth.test')).toMatchObject({ ok: true });
  await expect(slack.until(() => false, { timeoutMs: 1 })).rejects.toThrow('Waited 1 ms');
});

test('a private note in a thread is taken, but shows only if the thread has replies', async () => {
  const { slack, client } = await openSlack();
  const { ts } = await client.chat.postMessage({ channel: 'CGENERAL', text: 'root' });
  const whisper = (text: string) =>
    client.chat.postEphemeral({ channel: 'CGENERAL', user: 'UANA', thread_ts: ts, text });
  expect(await whisper('too early')).toMatchObject({ ok: true });
  await client.chat.postMessage({ channel: 'CGENERAL', thread_ts: ts, text: 'reply' });
  await whisper('in time');
  expect(slack.as('UANA').ephemerals()).toMatchObject([{ text: 'in time' }]);
});
