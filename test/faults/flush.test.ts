import { expect, test } from 'vitest';
import { run, startOffice } from '../digest/office.js';
import { Talk } from '../support/talk.js';

test('after Redis is flushed, every process says so, and digests and recovery go on', async () => {
  const { world, slack, redis, ask, passTo, digests } = await startOffice({ repo: run('acme') });
  expect(await ask('digest')).toContain('the default');
  await ask('digest off', 'UANA', 'CHARDWARE');
  await world.addService('worker');
  const get = (path: string) =>
    Promise.all(world.services.map(async ({ url }) => (await fetch(`${url}${path}`)).text()));
  expect((await get('/readyz')).join()).not.toContain('dataLostAt');

  await redis.flushall();
  const mended = expect.stringMatching(/"ok":true.*"dataLostAt":"2046-03-19T12:.*"digests":true/);
  await expect.poll(() => get('/readyz'), { timeout: world.patienceMs }).toEqual([mended, mended]);
  for (const metrics of await get('/metrics')) expect(metrics).toContain('discover_data_losses_total 1\n');
  expect(world.logs.filter((line) => /"level":50.*Redis has lost its data/.test(line))).toHaveLength(2);

  await passTo('20T20:00');
  expect([digests().length, digests('CHARDWARE').length]).toEqual([1, 0]);

  // Only recovery can find an event that no process was told of.
  const talk = await Talk.start(world, 'Export orders as CSV');
  const id = String(talk.root.metadata?.event_payload.key).split('.')[0];
  await talk.after(
    () => redis.multi().rpush(`discover:c:${id}:inbox`, '{').zadd('discover:due', 0, id).exec(),
    'error',
  );
  expect(slack.history('CGENERAL')).toHaveLength(2);
});
