import { expect, onTestFinished, test } from 'vitest';
import { textOf } from '../../sandbox/index.js';
import { connectOnce } from '../../src/adapters/redis/connect.js';
import { startWorld } from '../support/service.js';
import { Talk } from '../support/talk.js';

test.each(['hang', 'server_error'] as const)(
  'cancel is not stuck behind an upload that meets %s, and the files follow',
  async (kind) => {
    const world = await startWorld({ repo: null });
    const talk = await Talk.start(world, 'Export orders as CSV');
    world.slack.faults.inject({ method: 'upload', kind, times: Infinity });
    await talk.send('ana', 'audit');
    await talk.say('ana', 'cancel');
    expect(talk.text).toContain('cancelled this');
    const notice = "I haven't attached audit.txt yet, because the upload to Slack didn't go through";
    await world.slack.until(() => talk.posts().find((post) => textOf(post).includes(notice)), {
      timeoutMs: 30_000,
    });

    world.slack.faults.clear();
    expect(await world.slack.until(() => talk.file('audit.txt'), { timeoutMs: 30_000 })).toContain(
      'Start this spec',
    );
  },
);

test("the file host isn't blamed for tries that the Web API used up", async () => {
  const world = await startWorld({ repo: null });
  const talk = await Talk.start(world, 'Export orders as CSV');
  world.slack.faults.inject({ method: 'files.getUploadURLExternal', kind: 'server_error', times: 2 });
  world.slack.faults.inject({ method: 'upload', kind: 'server_error', times: 1 });
  await talk.send('ana', 'audit');
  await world.slack.until(() => talk.file('audit.txt'), { timeoutMs: 30_000 });
  const said = talk.posts().map(textOf).join('\n');
  expect(said).toContain("I haven't attached audit.txt yet");
  expect(said).not.toContain('file host');
});

test('a process whose upload was taken over while it hung leaves the files to the other', async () => {
  const world = await startWorld({ repo: null });
  const talk = await Talk.start(world, 'Export orders as CSV');
  const redis = await connectOnce(world.redisUrl);
  onTestFinished(() => redis.disconnect());
  const id = String(talk.root.metadata?.event_payload.key).slice(0, 16);
  let isHanging = false;
  world.slack.faults.inject({ method: 'upload', kind: 'hang', times: 1, when: () => (isHanging = true) });
  await talk.send('ana', 'audit');
  await expect.poll(() => isHanging, { timeout: 30_000 }).toBe(true);
  await redis.set(`discover:c:${id}:lease`, 'another process', 'PX', 5000);
  await world.slack.until(() => talk.file('audit.txt'), { timeoutMs: 30_000 });
  await talk.say('ana', 'Support copies orders into a spreadsheet by hand every Monday.', 'purpose.success');
  expect(talk.posts().map(textOf).join()).not.toContain("I haven't attached");
  expect(talk.messages().flatMap(({ files = [] }) => files)).toHaveLength(1);
});

test('a file host that stays down ends in a message with Retry, which attaches the file once', async () => {
  const world = await startWorld({ repo: null });
  const talk = await Talk.start(world, 'Export orders as CSV');
  const lift = world.slack.faults.inject({ method: 'upload', kind: 'server_error', times: Infinity });
  await talk.say('ana', 'audit', 'error');
  expect(talk.text).toContain(
    "I couldn't attach audit.txt. Slack's file host (files.slack.com) isn't answering.",
  );
  expect(world.slack.calls.filter(({ method }) => method === 'upload')).toHaveLength(6);

  lift();
  await talk.person('ana').click(talk.last, 'Retry');
  await world.slack.until(() => talk.file('audit.txt'), { timeoutMs: 30_000 });
  expect(talk.messages().flatMap(({ files = [] }) => files)).toHaveLength(1);
});

test('a download from a file host that is down names the host, and the interview goes on', async () => {
  const world = await startWorld({ repo: null });
  const talk = await Talk.start(world, 'Export orders as CSV');
  world.slack.faults.inject({ method: 'download', kind: 'server_error', times: Infinity });
  await talk.send('ana', '', [{ name: 'brief.md', content: '## Problem\n\nOrders are copied by hand.' }]);
  await world.slack.until(
    () => talk.posts().find((post) => textOf(post).includes('file host (files.slack.com)')),
    { timeoutMs: 30_000 },
  );
  await talk.say('ana', 'Support copies orders into a spreadsheet by hand every Monday.');
  expect(talk.topic).toBe('purpose.success');
});
