import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import type { Slack } from '../../sandbox/index.js';
import { Talk } from '../support/talk.js';
import { FIRST, SECOND, startInterview, THIRD, whileAway } from './away.js';

const readsIn = (slack: Slack) => slack.calls.filter(({ method }) => method === 'conversations.replies');

/** Slack never sends the events of what is done here. */
async function unheard<Result>(slack: Slack, act: () => Promise<Result>): Promise<Result> {
  slack.faults.hold();
  const result = await act();
  await slack.faults.release(() => []);
  return result;
}

it('reads after the socket has been opened again', async () => {
  const { slack, talk, taken } = await startInterview();
  await unheard(slack, () => talk.send('ana', FIRST));
  await talk.after(async () => slack.faults.dropSockets());
  expect(await taken()).toEqual([FIRST]);
});

it('reads once Redis is back', async () => {
  const { world, talk } = await startInterview({ transport: 'http' });
  await world.stopRedis();
  expect((await talk.send('ana', FIRST)).acked).toBe(false);
  await talk.after(() => world.startRedis());
  expect(talk.posts('away')).toHaveLength(1);
});

it('reads after Redis has refused a write, with no connection lost', async () => {
  const { talk, redis, taken } = await startInterview({ transport: 'http' });
  await redis.config('SET', 'min-replicas-to-write', '1');
  expect((await talk.send('ana', FIRST)).acked).toBe(false);
  await talk.after(() => redis.config('SET', 'min-replicas-to-write', '0'));
  expect(await taken()).toEqual([FIRST]);
});

it('reads after the process was frozen, before the reply that wakes it', async () => {
  const { world, slack, talk, taken } = await startInterview({ transport: 'http', child: true });
  const { pid } = world.services[0];
  process.kill(pid, 'SIGSTOP');
  await unheard(slack, () => talk.send('ana', FIRST));
  await sleep(4500);
  const live = talk.send('ana', SECOND);
  await sleep(100);
  process.kill(pid, 'SIGCONT');
  await live;
  await expect.poll(taken, { timeout: 30_000 }).toEqual([FIRST, SECOND]);
});

it('makes no call for a turn once it has caught up', async () => {
  const { world, slack, talk, settled } = await startInterview();
  await whileAway(world, () => Promise.resolve());
  await settled();
  await talk.say('ana', FIRST);
  expect(readsIn(slack)).toHaveLength(1);
});

it('reads each thread once for processes that start together, the latest to be active first', async () => {
  const { world, slack, talk, settled } = await startInterview();
  const others = [];
  for (const idea of ['dark mode', 'gift cards', 'saved carts', 'wish lists'])
    others.push(await Talk.start(world, idea, { who: 'ben' }));
  await talk.say('ana', FIRST);
  await world.services[0].stop();
  // From the first limit on, it reads one at a time.
  slack.faults.inject({ method: 'conversations.replies', kind: 'rate_limit', times: 4 });
  await Promise.all([world.addService(), world.addService('bot'), world.addService('bot')]);
  await settled();
  const read = readsIn(slack).flatMap(({ fault, args }) => (fault ? [] : args.ts));
  expect(read).toEqual([talk, ...others.toReversed()].map(({ root }) => root.ts));
});

it('reads the end of a long thread first where pages are short, and its middle later', async () => {
  const { world, slack, talk, taken, settled } = await startInterview();

  for (let count = 0; count < 45; count++) await talk.send('ben', `// aside ${count}`);
  await settled();
  slack.faults.shortPages = true;
  const isMiddle = (args: object) => 'latest' in args;
  const lift = slack.faults.inject({
    method: 'conversations.replies',
    kind: 'server_error',
    when: isMiddle,
    times: Infinity,
  });
  await unheard(slack, () => talk.send('ana', THIRD));
  for (let count = 0; count < 20; count++) await talk.send('ben', `// later ${count}`);
  await whileAway(world, () => talk.send('ana', FIRST));
  await expect.poll(taken, { timeout: 30_000 }).toEqual([FIRST]);
  lift();
  await settled();
  expect(await taken()).toEqual([FIRST, THIRD]);
  expect(talk.posts('away')).toHaveLength(1);
});

it('goes on in another process when the one that was reading is killed', async () => {
  const { world, slack, talk, taken } = await startInterview({ child: true });
  const [reader] = world.services;
  await unheard(slack, () => talk.send('ana', FIRST));
  const lift = slack.faults.inject({ method: 'conversations.replies', kind: 'hang', times: Infinity });
  slack.faults.disconnect('refresh_requested');
  await slack.until(() => readsIn(slack)[0]);
  await world.addService();
  await reader.kill();
  await talk.after(async () => lift());
  expect(await taken()).toEqual([FIRST]);
  expect(talk.posts('away')).toHaveLength(1);
});

it("lets replies through where Slack won't show the thread", async () => {
  const { world, slack, talk, taken } = await startInterview();
  await talk.say('ana', FIRST);
  slack.faults.inject({ method: 'conversations.replies', kind: { error: 'missing_scope' }, times: Infinity });
  await whileAway(world, () => Promise.resolve());
  await talk.say('ana', SECOND);
  expect(await taken()).toEqual([FIRST, SECOND]);
});
