import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startForge, startSlack } from '../../sandbox/index.js';
import { proxyOf } from '../../src/app/settings/proxy.js';
import { readsWith } from '../doctor/reader.js';
import { IDEA } from '../spec/team.js';
import { runDoctor } from '../support/command.js';
import { startVendor } from '../support/model.js';
import { PROXY_PASSWORD, startProxy } from '../support/proxy.js';
import { git, makeRepo, temporaryFolder } from '../support/repo.js';
import { startWorld } from '../support/service.js';
import { addToForge } from '../support/stand-in-forge.js';
import { Talk } from '../support/talk.js';
import { listenOnLoopback } from '../support/tls.js';
import { startLinear } from '../support/trackers.js';

it('serves Slack through a proxy: the Web API, Socket Mode, files and response URLs', async () => {
  const proxy = await startProxy();
  const world = await startWorld({ child: true });
  await world.restart({ ...proxy.env, SLACK_API_URL: proxy.far(world.slack.apiUrl) });

  const talk = await Talk.start(world, IDEA);
  await talk.send('ana', 'our notes', [
    { name: 'notes.md', content: '# Problem\n\nExports take an hour.\n' },
  ]);
  await talk.send('ana', 'audit');
  await world.slack.until(() => talk.file('audit.txt'));
  await talk.person('ana').command('CGENERAL', '/discover status');

  const paths = [
    '/api/apps.connections.open',
    '/link/',
    '/api/chat.postMessage',
    '/files',
    '/upload/',
    '/hooks/',
  ];
  const isMissing = (path: string) => !proxy.requests.some((line) => line.includes(` ${path}`));
  await expect.poll(() => paths.filter(isMissing), { timeout: 20_000 }).toEqual([]);
  expect(world.logs.join()).not.toContain('pr0xy');
});

/** git's dumb protocol needs only a repository's files. */
async function serveRepository(): Promise<string> {
  const repo = makeRepo();
  git(repo, 'update-server-info');
  const server = createServer(({ url = '' }, response) =>
    response.end(readFileSync(join(repo, '.git', url.includes('info/refs') ? 'info/refs' : 'HEAD'))),
  );
  return `http://127.0.0.1:${await listenOnLoopback(server)}/shop.git`;
}

it('reaches a model, a forge, Linear and git through a proxy from .env, and doctor names it', async () => {
  const [proxy, vendor, forge, linear] = await Promise.all([
    startProxy(),
    startVendor(),
    startForge(),
    startLinear(),
  ]);
  onTestFinished(forge.close);
  readsWith(vendor);
  const { access } = await addToForge(forge);
  const origin = proxy.far(await serveRepository());
  const shop = {
    name: 'shop',
    url: origin,
    forge: {
      kind: 'gitea',
      apiUrl: proxy.far(access.apiUrl).replace('https', 'http'),
      repo: access.repo,
      push: true,
    },
    tracker: { kind: 'linear', team: 'ENG', apiUrl: proxy.far(linear.apiUrl) },
  };
  const cwd = temporaryFolder();
  const repositories = [shop, { name: 'plain', url: origin.replace('https', 'http') }];
  writeFileSync(join(cwd, 'discover.config.json'), JSON.stringify({ repositories }));
  const { HTTPS_PROXY, HTTP_PROXY, ...authorities } = proxy.env;
  writeFileSync(join(cwd, '.env'), `HTTPS_PROXY=${HTTPS_PROXY}\nHTTP_PROXY=${HTTP_PROXY}\n`);

  const checks = await runDoctor(
    {
      ...authorities,
      ...vendor.env,
      DISCOVER_MODEL_URL: proxy.far(vendor.env.DISCOVER_MODEL_URL ?? ''),
      GITEA_TOKEN: access.token,
      LINEAR_API_KEY: linear.token,
    },
    cwd,
  );

  const names = ['model', 'repo shop', 'repo plain', 'repo shop forge', 'repo shop tracker'];
  expect(checks).toMatchObject(Object.fromEntries(names.map((name) => [name, expect.stringMatching(/^ok/)])));
  expect(checks.proxy).toContain(`ok: HTTPS goes through http://${proxy.host},`);
  expect(JSON.stringify(checks)).not.toContain(PROXY_PASSWORD.slice(0, 5));
});

it('reaches this machine directly, and the hosts in NO_PROXY', async () => {
  const [proxy, vendor, slack] = await Promise.all([startProxy(), startVendor(), startSlack()]);
  onTestFinished(() => slack.close());
  readsWith(vendor);
  const checks = await runDoctor({
    ...proxy.env,
    ...vendor.env,
    SLACK_API_URL: slack.apiUrl,
    SLACK_BOT_TOKEN: slack.botToken,
    DISCOVER_REPO: await serveRepository(),
    NO_PROXY: 'git.example, .internal.example',
  });
  expect([checks.model, checks['slack token'], checks['repo shop']]).toEqual(
    Array(3).fill(expect.stringMatching(/^ok/)),
  );
  expect(checks.proxy).toContain('git.example, .internal.example, localhost');
  expect(proxy.requests).toEqual([]);
});

it('reads the variables as curl does, and refuses a bad one without repeating it', () => {
  expect(proxyOf({})).toBeUndefined();
  expect(proxyOf({ HTTPS_PROXY: 'proxy.example:3128', NO_PROXY: '*' })).toBeUndefined();
  expect(
    proxyOf({ https_proxy: 'lower.example:3128', HTTPS_PROXY: 'upper.example', HOST: 'box.example' }),
  ).toEqual({
    http: undefined,
    https: 'http://lower.example:3128',
    direct: expect.arrayContaining(['127.0.0.1', 'host.docker.internal', 'box.example']),
  });
  expect(() => proxyOf({ HTTP_PROXY: 'ftp://bot:hunter2@proxy.example' })).toThrow(
    /^HTTP_PROXY must look like(?!.*hunter2)/,
  );
});
