import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { textOf } from '../../sandbox/index.js';
import { connectRedis } from '../../src/adapters/redis/connect.js';
import { joinState, stateFieldsIn } from '../../src/runtime/conversation/state-fields.js';
import { IDEA, MINIMAL, questionsOf, startSpec } from '../spec/team.js';
import { startWorld, type World } from '../support/service.js';
import { Talk } from '../support/talk.js';

const PROBLEM = MINIMAL['purpose.problem'];
const RETRY_DELAYS_MS = Array.from({ length: 60 }, () => 500);

function redisOf(world: World) {
  const redis = connectRedis(world.redisUrl);
  onTestFinished(() => redis.disconnect());
  return redis;
}

const idOf = (talk: Talk) => String(talk.root.metadata?.event_payload.key).split('.')[0];

test.each([
  ['maxmemory', 'OOM', 'is out of memory'],
  ['min-replicas-to-write', 'NOREPLICAS', 'too few replicas'],
])('while Redis refuses writes (%s), nothing is acknowledged or lost', async (setting, code, cause) => {
  const talk = await startSpec(IDEA, { repo: null, slack: { retryDelaysMs: RETRY_DELAYS_MS } });
  const { world } = talk;
  const redis = redisOf(world);

  await redis.config('SET', setting, '1');
  const note = await talk.whispered('ana', () => talk.person('ana').command('CGENERAL', 'Wish lists'));
  expect(textOf(note)).toMatch(new RegExp(`${cause}[^]*Wish lists`));
  await talk.after(async () => {
    expect((await talk.send('ana', PROBLEM)).acked).toBe(false);
    // Long enough for a tick of recovery to be refused too.
    await sleep(1500);
    await redis.config('SET', setting, '0');
  });
  expect(questionsOf(talk)).toEqual(['purpose.problem', 'purpose.success']);
  expect(world.logs.join()).toContain(`"code":"${code}"`);

  // Only recovery can find an event that no process was told of. This one is no event at all.
  await talk.after(async () => {
    await redis.rpush(`discover:c:${idOf(talk)}:inbox`, '{"type":"rep');
    await redis.zadd('discover:due', 0, idOf(talk));
  }, 'error');
  expect(talk.text).toContain('set it aside');
  await talk.say('ana', MINIMAL['purpose.success']);
  expect(talk.topic).toBe('users.who');
});

test('at SIGTERM under load, each answer is applied once, by this process or the next', async () => {
  const world = await startWorld({ child: true, repo: null, slack: { retryDelaysMs: RETRY_DELAYS_MS } });
  const talks: Talk[] = [];
  for (let count = 0; count < 12; count++) talks.push(await Talk.start(world, IDEA));

  const replies = talks.map(async (talk, index) => {
    await sleep(10 * index);
    await talk.say('ana', PROBLEM);
  });
  await Promise.race(replies);
  // It must exit with 0.
  await world.services[0].stop();
  await world.addService();
  await Promise.all(replies);

  const redis = redisOf(world);
  for (const talk of talks) {
    expect(questionsOf(talk)).toEqual(['purpose.problem', 'purpose.success']);
    const { data } = JSON.parse(joinState(stateFieldsIn(await redis.hgetall(`discover:c:${idOf(talk)}`))));
    expect(data.remarks.map(({ text }: { text: string }) => text)).toEqual([IDEA, PROBLEM]);
  }
});
