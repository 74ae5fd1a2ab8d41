import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { findRedisServer } from '../../src/adapters/redis/binary.js';
import { connectRedis } from '../../src/adapters/redis/connect.js';
import { startEmbeddedRedis } from '../../src/adapters/redis/embedded.js';
import { temporaryFolder } from '../support/repo.js';
import { startScript } from '../support/script.js';

async function start(dataDir: string) {
  const server = await startEmbeddedRedis(dataDir, () => undefined);
  const redis = connectRedis(server.url, { maxRetriesPerRequest: null }).on('error', () => undefined);
  const stop = async () => {
    redis.disconnect();
    await server.stop();
  };
  onTestFinished(stop);
  return { redis, stop, socket: redis.options.path ?? '' };
}
const pidIn = (dataDir: string) => Number(readFileSync(join(dataDir, 'redis/redis.pid'), 'utf8'));

function commandLineOf(pid: number) {
  if (process.platform !== 'linux') return String(spawnSync('ps', ['-o', 'command=', '-p', `${pid}`]).stdout);
  return String(spawnSync('cat', [`/proc/${pid}/cmdline`]).stdout);
}

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['a short path', 'data'],
  ['spaces, accents and quotes', `dé "jà" 50% #1`],
  ['a path too long for a socket', 'x'.repeat(150)],
])('with %s, the server is durable and private', async (_, name) => {
  const dataDir = join(temporaryFolder(), name);
  const { redis, stop, socket } = await start(dataDir);
  const settings = { port: '0', appendonly: 'yes', appendfsync: 'always', 'maxmemory-policy': 'noeviction' };
  for (const pair of Object.entries(settings)) expect(await redis.config('GET', pair[0])).toEqual(pair);
  expect(statSync(socket).mode & 0o777).toBe(0o600);
  expect(statSync(dirname(socket)).mode & 0o777).toBe(0o700);

  await redis.set('answer', 'kept');
  await stop();
  expect(existsSync(socket)).toBe(false);
  expect(await (await start(dataDir)).redis.get('answer')).toBe('kept');
});

test('users that start at once share one server, and the last to leave stops it', async () => {
  const dataDir = temporaryFolder();
  const [a, b, c] = await Promise.all([start(dataDir), start(dataDir), start(dataDir)]);
  const pid = pidIn(dataDir);
  await a.redis.set('answer', 'shared');
  await Promise.all([a.stop(), b.stop()]);
  expect(await c.redis.get('answer')).toBe('shared');
  expect(await c.redis.info('server')).toContain(`process_id:${pid}\r`);
  await c.stop();
  expect(existsSync(c.socket)).toBe(false);
});

async function killParent(dataDir: string) {
  const parent = await startScript(`
    const { startEmbeddedRedis } = await import('./dist/src/adapters/redis/embedded.js');
    const { connectRedis } = await import('./dist/src/adapters/redis/connect.js');
    const { url } = await startEmbeddedRedis(${JSON.stringify(dataDir)}, () => {});
    console.log(await connectRedis(url).set('answer', 'kept'));`);
  parent.kill('SIGKILL');
  await once(parent, 'exit');
  return pidIn(dataDir);
}

test('after kill -9 of the parent, a restart reuses its server', async () => {
  const dataDir = temporaryFolder();
  const pid = await killParent(dataDir);
  const { redis } = await start(dataDir);
  expect(await redis.get('answer')).toBe('kept');
  expect(await redis.info('server')).toContain(`process_id:${pid}\r`);
});

test('a server whose socket was deleted is ended before another starts', async () => {
  const dataDir = temporaryFolder();
  const first = await start(dataDir);
  await first.stop();
  const pid = await killParent(dataDir);
  rmSync(first.socket);
  const { redis } = await start(dataDir);
  expect(await redis.get('answer')).toBe('kept');
  expect(pidIn(dataDir)).not.toBe(pid);
  expect(commandLineOf(pid)).not.toContain('redis');
});

test('a killed server comes back with its data', async () => {
  const dataDir = temporaryFolder();
  const { redis } = await start(dataDir);
  await redis.set('answer', 'kept');
  const pid = pidIn(dataDir);
  const closed = new Promise((resolve) => redis.once('close', resolve));
  process.kill(pid, 'SIGKILL');
  await closed;
  expect(await redis.get('answer')).toBe('kept');
  await expect.poll(() => pidIn(dataDir), { timeout: 20_000 }).not.toBe(pid);
});

test('damaged data is reported and kept', async () => {
  const dataDir = temporaryFolder();
  await (await start(dataDir)).stop();
  const files = readdirSync(dataDir, { recursive: true, encoding: 'utf8' });
  const log = join(dataDir, files.find((file) => file.endsWith('.aof')) ?? '');
  writeFileSync(log, 'not a log\n');
  await expect(start(dataDir)).rejects.toThrow(/didn't start\. Its data is still in/);
  expect(readFileSync(log, 'utf8')).toBe('not a log\n');
});

test('a data folder keeps to the program that wrote it', async () => {
  const dataDir = temporaryFolder();
  await (await start(dataDir)).stop();
  const other = temporaryFolder();
  writeFileSync(join(other, 'redis-server'), '#!/bin/sh\necho v=9.0.0\n', { mode: 0o755 });
  vi.stubEnv('PATH', other);
  expect(await (await start(dataDir)).redis.ping()).toBe('PONG');
});

test('with no server and no way to get one, the message gives the install command', async () => {
  vi.stubEnv('PATH', temporaryFolder());
  await expect(findRedisServer(temporaryFolder(), () => undefined)).rejects.toThrow(
    /brew install redis.*REDIS_URL/,
  );
});

test('rediss:// turns TLS on, and a URL carries its password and database', () => {
  const { options } = connectRedis('rediss://:p%40ss@127.0.0.1:6380/2', { lazyConnect: true });
  expect(options).toMatchObject({ host: '127.0.0.1', port: 6380, password: 'p@ss', db: 2, tls: true });
});
