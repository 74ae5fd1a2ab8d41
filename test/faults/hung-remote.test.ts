import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LANE_WIDTH } from '../../jobs/lanes.js';
import { textOf } from '../../sandbox/index.js';
import type { RepoConfig } from '../../schemas/settings.js';
import { connectRedis } from '../../src/adapters/redis/connect.js';
import { syncClone } from '../../src/adapters/git/clone.js';
import { Git } from '../../src/adapters/git/git.js';
import { Refusal } from '../../src/refusal.js';
import { makeRepo, temporaryFolder } from '../support/repo.js';
import { startWorld } from '../support/service.js';
import { Talk } from '../support/talk.js';

const SPECS = LANE_WIDTH + 2;

test('specs on a remote that hangs hold up nothing else, and show in the metrics', async () => {
  let hangs = true;
  const remote = createServer((_, response) => hangs || response.writeHead(404).end()).listen(0, '127.0.0.1');
  await once(remote, 'listening');
  const url = `http://127.0.0.1:${(remote.address() as AddressInfo).port}/stuck.git`;
  const repositories = [
    { name: 'stuck', url, channels: ['CHARDWARE'] },
    { name: 'shop', path: makeRepo(), channels: ['CGENERAL'] },
  ];
  const world = await startWorld({
    repo: null,
    config: { repositories, interview: { startsPerMinute: 100 } },
  });
  const redis = connectRedis(world.redisUrl);
  const letGo = () => {
    hangs = false;
    remote.closeAllConnections();
  };
  onTestFinished(() => {
    letGo();
    remote.close();
    redis.disconnect();
  });
  const patient = { timeout: world.patienceMs };
  const held = () =>
    Promise.all([redis.llen('discover:jobs:repo:active'), redis.zcard('discover:jobs:repo:delayed')]);

  for (let count = 0; count < SPECS; count++)
    await world.slack.as('UANA').command('CHARDWARE', `Export orders as CSV, take ${count}`);
  await expect.poll(held, patient).toEqual([LANE_WIDTH, SPECS - LANE_WIDTH]);
  await expect.poll(() => world.slack.history('CHARDWARE'), patient).toHaveLength(SPECS);
  await world.slack.as('UANA').command('CHARDWARE', 'digest now');

  const other = await Talk.start(world, 'Wish lists for shoppers');
  expect(other.topic).toBe('purpose.problem');
  expect((await Talk.start(world, 'digest now', { until: 'digest' })).text).toContain('Wish lists');
  await other.say('ana', 'delete data');
  await other.click('ana', 'Delete for good', 'data_deleted');
  const told = () => world.slack.as('UANA').ephemerals().map(textOf).join();
  await expect.poll(told, patient).toContain("I couldn't read the runs in stuck");

  const metrics = await (await fetch(`${world.services[0]?.url}/metrics`)).text();
  expect(Number(/^discover_oldest_job_seconds\{queue="repo"\} (\S+)$/m.exec(metrics)?.[1])).toBeGreaterThan(
    0,
  );
  expect(metrics).toContain('discover_oldest_job_seconds{queue="model"} 0\n');

  letGo();
  await expect.poll(held, patient).toEqual([0, 0]);
});

test("a clone that outlasts git's time limit is refused by name, so its job isn't tried twice more", async () => {
  const remote = createServer().listen(0, '127.0.0.1');
  await once(remote, 'listening');
  const source = `http://127.0.0.1:${(remote.address() as AddressInfo).port}/stuck.git`;
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => {
    vi.useRealTimers();
    remote.close().closeAllConnections();
  });
  const cloning = syncClone(new Git(join(temporaryFolder(), 'stuck')), {
    name: 'stuck',
    source,
  } as RepoConfig);
  await once(remote, 'request');
  vi.advanceTimersByTime(5 * 60_000).useRealTimers();
  await expect(cloning).rejects.toThrow(Refusal);
  await expect(cloning).rejects.toThrow(/couldn't clone stuck.*git clone took over 300 s/);
});
