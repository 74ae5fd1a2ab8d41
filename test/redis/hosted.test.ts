import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer } from 'node:tls';
import { expect, it, onTestFinished } from 'vitest';
import { startSlack } from '../../sandbox/index.js';
import { defaultCacheDir } from '../../src/adapters/files/folders.js';
import { findRedisServer } from '../../src/adapters/redis/binary.js';
import { runCommand, runDoctor } from '../support/command.js';
import { freePort } from '../support/forges.js';
import { startTestRedis } from '../support/redis.js';
import { temporaryFolder } from '../support/repo.js';
import { startWorld } from '../support/service.js';
import { Talk } from '../support/talk.js';
import { listenOnLoopback, makeCertificate } from '../support/tls.js';

/** As a host that serves many customers on one address does, it drops a connection that names no server. */
async function startBehindTls() {
  const redis = await startTestRedis();
  onTestFinished(() => redis.stop());
  const { caFile, key, cert } = makeCertificate('DNS:localhost');
  const server = createServer({ key, cert }, (client) => {
    if (!('servername' in client) || client.servername !== 'localhost') return void client.destroy();
    pipeline(client, connect(decodeURIComponent(new URL(redis.url).pathname)), client, () => undefined);
  });
  return { REDIS_URL: `rediss://localhost:${await listenOnLoopback(server)}`, NODE_EXTRA_CA_CERTS: caFile };
}

it('serves from a Redis behind TLS with a private CA, jobs included', async () => {
  const world = await startWorld({ child: true, env: await startBehindTls() });
  const talk = await Talk.start(world, 'agents speed up a slow query', { until: 'agents_done' });
  expect(talk.text).toContain('general-purpose');
});

it('refuses a certificate from an unknown CA, or for another host, and says what to set', async () => {
  const { REDIS_URL, NODE_EXTRA_CA_CERTS } = await startBehindTls();
  const [unknown, elsewhere] = await Promise.all([
    runDoctor({ REDIS_URL }),
    runDoctor({ REDIS_URL: REDIS_URL.replace('localhost', '127.0.0.1'), NODE_EXTRA_CA_CERTS }),
  ]);
  expect(unknown.redis).toMatch(/^fail: I don't trust .*self.signed.*NODE_EXTRA_CA_CERTS/);
  expect(elsewhere.redis).toMatch(/^fail: I don't trust .*does not match/);
});

it('refuses a cluster in plain words, from serve and from doctor', async () => {
  const cwd = temporaryFolder();
  const REDIS_URL = join(cwd, 'redis.sock');
  const settings = `--cluster-enabled yes --bind 127.0.0.1 --port 0 --cluster-port ${await freePort()}`;
  const command = await findRedisServer(defaultCacheDir(process.env), () => undefined);
  const cluster = spawn(command, [...settings.split(' '), '--unixsocket', REDIS_URL], {
    cwd,
    stdio: 'ignore',
  });
  const slack = await startSlack();
  onTestFinished(() => (cluster.kill(), slack.close()));
  await expect.poll(() => existsSync(REDIS_URL), { timeout: 20_000 }).toBe(true);

  const tokens = {
    SLACK_API_URL: slack.apiUrl,
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_APP_TOKEN: slack.appToken,
  };
  const [served, checks] = await Promise.all([
    runCommand(['serve'], { REDIS_URL, ...tokens }),
    runDoctor({ REDIS_URL }),
  ]);
  expect(served).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Redis Cluster isn't supported\..*\n$/),
  });
  expect(checks.redis).toMatch(/^fail: Redis Cluster isn't supported/);
});
