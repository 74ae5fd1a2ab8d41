import { expect, it } from 'vitest';
import { textOf, type Slack } from '../../sandbox/index.js';
import { listAside } from '../../src/runtime/backup/aside.js';
import { Talk } from '../support/talk.js';
import type { World } from '../support/world.js';
import { FIRST, SECOND, startInterview } from './away.js';

const PATIENCE = { timeout: 30_000 };

async function readiness({ services: [{ url }] }: World) {
  const response = await fetch(`${url}/readyz`);
  return [response.status, await response.json()];
}
const metrics = async ({ services: [{ url }] }: World) => (await fetch(`${url}/metrics`)).text();

function revokeToken({ faults }: Slack): () => void {
  faults.random = (method) => (method === 'apps.connections.open' ? undefined : { error: 'token_revoked' });
  return () => faults.clear();
}

it.each(['with', 'without'])(
  'shows a revoked token, and goes on %s a restart once it is mended',
  async (how) => {
    const { world, slack, talk, redis, id, taken } = await startInterview();
    const mend = revokeToken(slack);
    await talk.send('ana', FIRST);
    await expect
      .poll(() => readiness(world), PATIENCE)
      .toEqual([503, { ok: false, redis: true, slack: true, token: false, stalled: { token_revoked: 1 } }]);
    expect((await listAside(redis)).map(({ listing }) => listing)).toMatchObject([
      {
        conversation: id,
        kind: 'stalled',
        reason: 'token_revoked',
        link: expect.stringContaining('CGENERAL'),
      },
    ]);
    expect(await metrics(world)).toMatch(
      /token_accepted 0[^]*stalled_conversations\{reason="token_revoked"\} 1/,
    );
    expect(world.logs.filter((line) => line.includes('SLACK_BOT_TOKEN'))).toHaveLength(1);
    // Slack sends no events to an app whose token is revoked.
    slack.faults.hold();
    await talk.send('ana', SECOND);
    await slack.faults.release(() => []);

    await talk.after(async () => {
      if (how === 'with') await world.services[0].stop();
      mend();
      if (how === 'with') await world.addService();
    });
    await expect.poll(taken, PATIENCE).toEqual([FIRST, SECOND]);
    expect(await readiness(world)).toEqual([200, { ok: true, redis: true, slack: true }]);
    expect(await listAside(redis)).toEqual([]);
  },
);

it('keeps a private note that a revoked token refuses', async () => {
  const { world, slack, talk, redis } = await startInterview();
  await talk.say('ben', FIRST);
  const mend = revokeToken(slack);
  await talk.send('ben', 'cancel');
  await expect
    .poll(() => listAside(redis), PATIENCE)
    .toMatchObject([{ listing: { kind: 'stalled', type: 'whisper' } }]);
  await talk.whispered('ben', () => (mend(), world.restart()));
});

it('shows a channel that it is shut out of, stays ready, and reads what was said meanwhile on a retry', async () => {
  const { world, slack, talk, redis, taken } = await startInterview();
  const lift = slack.faults.inject({
    method: 'chat.postMessage',
    kind: { error: 'is_archived' },
    times: Infinity,
  });
  await talk.send('ana', FIRST);
  await expect
    .poll(() => readiness(world), PATIENCE)
    .toEqual([200, { ok: true, redis: true, slack: true, stalled: { is_archived: 1 } }]);
  lift();
  slack.faults.hold();
  await talk.send('ana', SECOND);
  await slack.faults.release(() => []);

  const [item] = await listAside(redis);
  expect(await Promise.all([item.retry(), item.retry()])).toEqual([true, false]);
  await expect.poll(taken, PATIENCE).toEqual([FIRST, SECOND]);
  expect(await listAside(redis)).toEqual([]);
});

it('lists unreadable state, until the operator drops it', async () => {
  const { world, talk, redis, id, state, settled } = await startInterview();
  // A job's result would list it again.
  await expect.poll(state, PATIENCE).toContain('"jobs":[]');
  await settled();
  await redis.hset(`discover:c:${id}`, 'state', '{');
  await talk.send('ana', FIRST);
  await expect
    .poll(() => listAside(redis), PATIENCE)
    .toMatchObject([{ listing: { kind: 'stalled', type: 'state', reason: 'invalid_state' } }]);
  await (await listAside(redis))[0].drop();
  await world.restart();
  await expect.poll(() => redis.exists('discover:catchup:behind'), PATIENCE).toBe(0);
  expect(await listAside(redis)).toEqual([]);
  expect(await redis.lindex(`discover:c:${id}:inbox`, 0)).toContain(FIRST);
});

it("retries a post through the workspace's message limit, and lists it while that lasts", async () => {
  const { slack, talk, redis, id } = await startInterview();
  const kind = { error: 'message_limit_exceeded' };
  const lift = slack.faults.inject({ method: 'chat.postMessage', kind, times: Infinity });
  await talk.send('ana', FIRST);
  await slack.until(() => slack.calls.some(({ fault }) => fault));
  expect(await listAside(redis)).toEqual([]);
  // As if it had been failing for a while.
  await redis.hset(`discover:c:${id}`, 'tries', 7);
  await expect
    .poll(() => listAside(redis), PATIENCE)
    .toMatchObject([{ listing: { kind: 'stalled', type: 'post', reason: kind.error } }]);
  lift();
  await expect.poll(() => redis.pttl(`discover:hold:${slack.teamId}:CGENERAL`)).toBeGreaterThan(5000);
  await talk.after(async () => {
    await redis.del(`discover:hold:${slack.teamId}:CGENERAL`);
    await (await listAside(redis))[0].retry();
  });
  expect(talk.posts('error')).toEqual([]);
  expect(await listAside(redis)).toEqual([]);
});

it('answers a direct message through the message limit', async () => {
  const { slack } = await startInterview();
  const dm = slack.dmWith('UBEN');
  slack.faults.inject({ method: 'chat.postMessage', channel: dm, kind: { error: 'message_limit_exceeded' } });
  await slack.as('UBEN').post(dm, 'help');
  expect(textOf(await slack.until(() => slack.history(dm)[1]))).toContain('/discover');
});

it("doesn't take a reply for the answer to a question that Slack never showed, and asks it again", async () => {
  const { slack, talk, data } = await startInterview();
  slack.faults.inject({ method: 'chat.postMessage', kind: { error: 'invalid_blocks' } });
  await talk.say('ana', FIRST, 'error');
  await talk.say('ana', SECOND);
  const { remarks, screens } = await data();
  expect(talk.topic).toBe('purpose.success');
  expect(talk.buttons).toContain('Skip');
  expect(remarks.at(-1)).toMatchObject({ text: SECOND, question: screens[0].question });
});

it('shows a private note under a root that has no replies in the channel', async () => {
  const { world, talk } = await startInterview();
  await talk.say('ana', FIRST);
  const digest = await Talk.start(world, 'digest now', { until: 'digest' });
  expect(digest.messages()).toHaveLength(1);
  const note = await digest.whispered('ana', () => digest.person('ana').click(digest.root, 'Snooze 1'));
  expect(note.thread_ts).toBeUndefined();
  const answer = await digest.whispered('ana', () => digest.send('ana', 'snooze 1 forever'));
  expect([answer.thread_ts, textOf(answer)]).toEqual([
    digest.root.ts,
    expect.stringContaining('1 to 90 days'),
  ]);
});

it('names the setting when Slack refuses a reconnection, and keeps trying', async () => {
  const { world, slack, talk } = await startInterview({ child: true });
  const lift = slack.faults.inject({
    method: 'apps.connections.open',
    kind: { error: 'invalid_auth' },
    times: Infinity,
  });
  slack.faults.dropSockets();
  await expect
    .poll(() => world.logs.join('\n'), PATIENCE)
    .toContain('Slack refused SLACK_APP_TOKEN (invalid_auth)');
  expect(await readiness(world)).toEqual([503, { ok: false, redis: true, slack: false }]);
  await talk.send('ana', FIRST);
  await talk.after(async () => lift());
  expect(world.logs.join('\n')).not.toMatch(/\bat .*\.js:\d+/);
  expect((await readiness(world))[0]).toBe(200);
});
