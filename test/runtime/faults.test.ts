import { expect, test } from 'vitest';
import { textOf, type FaultKind } from '../../sandbox/index.js';
import { renderMessage } from '../../src/adapters/slack/render.js';
import { emit, reply, saying } from './echo-flow.js';
import { stopAt, useRig } from './rig.js';

const rig = useRig();
const unclear: FaultKind[] = ['lost_response', 'server_error', { error: 'internal_error' }];

const files = [
  { name: 'PRD.md', content: '# PRD: café' },
  { name: 'ADR.md', content: '# ADR' },
];
const upload = emit(
  { type: 'upload', key: '$.50', files },
  { type: 'post', key: '$.51', message: saying('after') },
);

test.each(unclear)('a post that meets %j is in the thread once', async (kind) => {
  const talk = await rig.open();
  rig.slack.faults.inject({ method: 'chat.postMessage', kind });
  await talk.send('one');
  await talk.send('two');
  await rig.settled();
  expect(talk.texts()).toEqual(['Hello', 'one', 'two']);
});

test.each(unclear)('a root that meets %j is in the channel once', async (kind) => {
  rig.slack.faults.inject({ method: 'chat.postMessage', kind });
  const talk = await rig.open();
  await talk.send('one');
  await rig.settled();
  expect(rig.slack.history('CGENERAL')).toHaveLength(1);
  expect(talk.texts()).toEqual(['Hello', 'one']);
});

test('a lost post is found behind many replies, and after a 429 on the look-up', async () => {
  const talk = await rig.open();
  rig.slack.faults.shortPages = true;
  for (let count = 0; count < 20; count++) await rig.slack.as('UBEN').post('CGENERAL', 'chat', talk.at);
  rig.slack.faults.inject({ method: 'chat.postMessage', kind: 'lost_response' });
  rig.slack.faults.inject({ method: 'conversations.replies', kind: 'rate_limit' });
  await talk.send('one');
  await rig.settled();
  expect(talk.texts().filter((text) => text !== 'chat')).toEqual(['Hello', 'one']);
});

test('a lost page of a long message is not repeated', async () => {
  const talk = await rig.open();
  const words = Array.from({ length: 5000 }, (_, index) => `w${index}`);
  rig.slack.faults.inject({
    method: 'chat.postMessage',
    kind: 'lost_response',
    when: (args) => JSON.stringify(args.metadata).includes('~1'),
  });
  await talk.send(words.join(' '));
  await rig.settled();
  expect(rig.slack.calls.filter(({ fault }) => fault)).toHaveLength(1);
  expect(talk.texts().slice(1).join(' ').trim().split(/\s+/)).toEqual(words);
});

test.each([
  ['files.getUploadURLExternal', 'lost_response'],
  ['upload', 'lost_response'],
  ['files.completeUploadExternal', 'lost_response'],
  ['files.completeUploadExternal', 'server_error'],
  ['files.completeUploadExternal', 'rate_limit'],
] as const)('files are shared once, before the next message, when %s meets %s', async (method, kind) => {
  const talk = await rig.open();
  rig.slack.faults.lateShares = true;
  rig.slack.faults.inject({ method, kind });
  await talk.send(upload);
  await rig.settled();
  expect(talk.texts()).toEqual(['Hello', '', 'after']);
  const shared = talk
    .messages()[1]
    .files?.map(({ id, name }) => ({ name, content: String(rig.slack.file(id)?.content) }));
  expect(shared).toEqual(files);
});

test('with uploads off, the files come as text', async () => {
  const talk = await rig.open();
  rig.slack.faults.uploadsOff = true;
  await talk.send(upload);
  expect(talk.texts()).toEqual(['Hello', expect.stringMatching(/PRD\.md[^]*café[^]*ADR\.md/), 'after']);
});

test('a 429 holds its channel, in order, while other channels go on', async () => {
  const [slow, neighbour, other] = [await rig.open(), await rig.open(), await rig.open('CHARDWARE')];
  rig.slack.faults.inject({
    method: 'chat.postMessage',
    channel: 'CGENERAL',
    kind: 'rate_limit',
    retryAfterSeconds: 3,
  });
  await slow.send('one');
  await slow.send('two');
  await neighbour.send('next door');
  await other.send('elsewhere');
  expect([slow.texts(), neighbour.texts(), other.texts()]).toEqual([
    ['Hello'],
    ['Hello'],
    ['Hello', 'elsewhere'],
  ]);

  await slow.reads(['Hello', 'one', 'two']);
  await neighbour.reads(['Hello', 'next door']);
  expect(rig.callsTo('conversations.replies')).toEqual([]);
});

test('an update outlives a 429 and the process that was to send it', async () => {
  const talk = await rig.open();
  rig.slack.faults.inject({ method: 'chat.update', kind: 'rate_limit' });
  await talk.send(emit({ type: 'update', key: '$.1', message: saying('Answered') }));
  await rig.bot.conversations.close();
  expect(talk.texts()).toEqual(['Hello']);
  await (await rig.startProcess()).work();
  await talk.reads(['Answered']);
});

test.each([
  ['archive', 'unarchive'],
  ['removeBot', 'inviteBot'],
] as const)('after %s nothing is retried, and the next event resumes delivery', async (shut, mend) => {
  const talk = await rig.open();
  rig.slack[shut]('CGENERAL');
  await talk.send('one');
  expect(await rig.due()).toEqual([]);
  expect(rig.callsTo('chat.postMessage')).toHaveLength(2);
  expect(rig.callsTo('conversations.join')).toEqual([]);

  rig.slack[mend]('CGENERAL');
  await talk.send('two');
  expect(talk.texts()).toEqual(['Hello', 'one', 'two']);
});

test('the bot joins a public channel to start a thread there', async () => {
  expect((await rig.open('CRANDOM')).texts()).toEqual(['Hello']);
});

test.each([
  ['CPRIVATE', 'invite me'],
  ['DANABEN', 'direct messages'],
  ['CGENERAL', 'archived'],
])('a root that cannot be posted in %s is explained, with the typed text', async (channel, why) => {
  const ana = rig.slack.as('UANA');
  const { deliveries } = await ana.command(channel, 'dark mode');
  rig.slack.archive('CGENERAL');
  const responseUrl = String(deliveries[0].payload.response_url);
  await rig.bot.conversations.advance(await rig.store(channel, { responseUrl, typed: 'dark <mode> & more' }));
  expect(ana.ephemerals().map(textOf)).toEqual([
    expect.stringMatching(new RegExp(`${why}[^]*dark <mode> & more`)),
  ]);
  expect(await rig.bot.redis.keys('discover:[^js]*')).toEqual([]);
});

test('a message that Slack refuses for good is replaced by a notice', async () => {
  const talk = await rig.open();
  rig.slack.faults.inject({ method: 'chat.postMessage', kind: { error: 'invalid_blocks' } });
  await talk.send('one');
  await talk.send('two');
  expect(talk.texts()).toEqual(['Hello', expect.stringContaining('invalid_blocks'), 'two']);
  expect(await rig.bot.redis.smembers('discover:aside')).toEqual([talk.id]);
});

test('the thread goes on when the notice is refused too', async () => {
  const talk = await rig.open();
  rig.slack.faults.inject({ method: 'chat.postMessage', kind: { error: 'invalid_blocks' }, times: 2 });
  await talk.send('one');
  await talk.send('two');
  expect(talk.texts()).toEqual(['Hello', 'two']);
});

test('two processes racing on one conversation keep every reply, in order', async () => {
  const talk = await rig.open();
  const processes = [rig.bot, await rig.startProcess()];
  const words = Array.from({ length: 60 }, (_, index) => `reply ${index}`);
  const turns = [];
  for (const [index, word] of words.entries()) {
    await processes[index % 2].conversations.append(talk.id, reply(word));
    turns.push(...processes.map(({ conversations }) => conversations.advance(talk.id)));
    await new Promise((resolve) => setTimeout(resolve, index % 12));
  }
  await Promise.all(turns);
  // No recovery runs here, so a lost wake-up would show as a missing reply.
  expect(talk.texts()).toEqual(['Hello', ...words]);
});

test('a live lease is renewed, so a slow call is not taken over', async () => {
  const talk = await rig.open();
  const stop = stopAt('chat.postMessage', 'before');
  const slow = await rig.startProcess({ ...stop, leaseMs: 1500 });
  await slow.conversations.append(talk.id, reply('one'));
  const turn = slow.conversations.advance(talk.id);
  await stop.reached;
  await new Promise((resolve) => setTimeout(resolve, 2000));
  await rig.bot.conversations.advance(talk.id);
  expect(talk.texts()).toEqual(['Hello']);
  stop.release();
  await turn;
  expect(talk.texts()).toEqual(['Hello', 'one']);
});

test.each(['before', 'after'] as const)('a process that stops %s its post is taken over', async (when) => {
  const talk = await rig.open();
  const stop = stopAt('chat.postMessage', when);
  const stopped = await rig.startProcess({ ...stop, leaseMs: 300 });
  await stopped.conversations.append(talk.id, reply('one'));
  await stopped.conversations.append(talk.id, reply('two'));
  const turn = stopped.conversations.advance(talk.id);
  await stop.reached;
  stopped.redis.disconnect();

  await rig.bot.work();
  await talk.reads(['Hello', 'one', 'two']);

  // It wakes up, and finishes its call. A late second copy is deleted.
  await stopped.redis.connect();
  stop.release();
  await turn;
  await rig.settled();
  expect(talk.texts()).toEqual(['Hello', 'one', 'two']);
  expect(rig.callsTo('chat.delete')).toHaveLength(when === 'before' ? 1 : 0);
});

test('a second message with one key is deleted when Slack reports it', async () => {
  const talk = await rig.open();
  await talk.send('one');
  const [{ channel, thread }, key] = [talk.at, `${talk.id}.2`];
  const first = talk.messages()[1].ts;
  const [page] = renderMessage(saying('one'), key);
  const twin = await rig.bot.client.call((web) =>
    web.chat.postMessage({ channel, thread_ts: thread, ...page }),
  );
  await rig.bot.conversations.noticeOwnPost({ channel, key, ts: String(twin.ts) });
  await rig.bot.conversations.noticeOwnPost({ channel, key, ts: first });
  await rig.settled();
  expect(talk.messages().map(({ ts }) => ts)).toEqual([thread, first]);
});
