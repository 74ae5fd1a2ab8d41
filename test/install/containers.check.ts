import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { codeBlock } from '../manual/markdown.js';
import { temporaryFolder } from '../support/repo.js';
import { Shell } from './shell.js';

const ROLES = ['bot', 'worker'];
const CONFIG = '/etc/discover.config.json';

/** What Compose makes of our file, in a folder that holds only it and `files`. */
async function composed(files: Record<string, string> = {}) {
  const folder = temporaryFolder();
  copyFileSync('docker-compose.yml', join(folder, 'docker-compose.yml'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const shell = new Shell();
  const compose = await shell.run('docker compose version', folder).then(
    () => 'docker compose',
    () => 'docker-compose',
  );
  const { services } = JSON.parse(await shell.run(`${compose} config --format json`, folder));
  return { folder, services };
}

const mount = (fields: object) => expect.objectContaining(fields);

describe('docker-compose.yml', () => {
  it('runs a bot and a worker on one durable Redis that is not published', async () => {
    const { services } = await composed();
    expect(Object.keys(services).sort()).toEqual(['bot', 'redis', 'worker']);
    for (const role of ROLES) {
      expect(services[role]).toMatchObject({
        command: ['serve', '--role', role],
        init: true,
        extra_hosts: [expect.stringMatching(/^host\.docker\.internal[:=]host-gateway$/)],
        restart: 'unless-stopped',
        depends_on: { redis: { condition: 'service_healthy' } },
        environment: { REDIS_URL: 'redis://redis:6379', DISCOVER_CONFIG: '' },
        volumes: expect.arrayContaining([mount({ type: 'volume', source: 'data', target: '/data' })]),
      });
      expect(services[role]).not.toHaveProperty('user');
    }
    expect(services.bot.ports).toMatchObject([{ host_ip: '127.0.0.1', target: 3000 }]);
    expect(services.worker).not.toHaveProperty('ports');

    const { redis } = services;
    expect(redis).not.toHaveProperty('ports');
    expect(redis).not.toHaveProperty('network_mode');
    expect(redis.volumes).toMatchObject([{ type: 'volume', source: 'redis', target: '/data' }]);
    for (const option of ['--appendonly yes', '--appendfsync always', '--maxmemory-policy noeviction'])
      expect(redis.command.join(' ')).toContain(option);
  });

  it("takes tokens, the config file and a checkout as the manual says, but not the host's addresses", async () => {
    const { folder, services } = await composed({
      '.env': [
        readFileSync('.env.example', 'utf8'),
        'SLACK_BOT_TOKEN=xoxb-test',
        'DISCOVER_CONFIG=./discover.config.json',
        'REDIS_URL=redis://127.0.0.1:6379',
        'DISCOVER_DATA_DIR=/home/me/data',
        'PORT=4000',
      ].join('\n'),
      'discover.config.json': '{}',
      'docker-compose.override.yml': codeBlock('docs/install.md', 'yaml', 'A checkout on the host'),
    });
    for (const role of ROLES) {
      expect(services[role].environment).toMatchObject({
        SLACK_BOT_TOKEN: 'xoxb-test',
        DISCOVER_CONFIG: CONFIG,
        REDIS_URL: 'redis://redis:6379',
        DISCOVER_DATA_DIR: '/data',
        PORT: '3000',
      });
      expect(services[role].volumes).toEqual(
        expect.arrayContaining([
          mount({ source: 'data', target: '/data' }),
          mount({ source: join(folder, 'discover.config.json'), target: CONFIG, read_only: true }),
          mount({ source: '/srv/code', target: '/srv/code' }),
        ]),
      );
    }
    expect(services.bot.ports).toMatchObject([{ published: '4000', target: 3000 }]);
  });
});

describe('the image', () => {
  it('has git and a health check, and does not run as root', () => {
    const lastStage =
      readFileSync('Dockerfile', 'utf8')
        .replaceAll('\\\n', '')
        .split(/^FROM /m)
        .at(-1) ?? '';
    expect(lastStage.match(/^USER .*/gm)).toEqual(['USER node']);
    expect(lastStage).toMatch(/apt-get install [^&]* git /);
    expect(lastStage).toMatch(/^HEALTHCHECK .*\/readyz/m);
  });

  it('is built from a context with every source and packaged file', () => {
    const json = (file: string) => JSON.parse(readFileSync(file, 'utf8'));
    const allowed = readFileSync('.dockerignore', 'utf8').match(/(?<=^!).*/gm);
    const needed: string[] = [...json('tsconfig.json').include, ...json('package.json').files];
    const tops = needed.map((path) => path.replace(/\/.*/, '')).filter((top) => top !== 'dist');
    expect(allowed).toEqual(expect.arrayContaining(tops));
  });
});
