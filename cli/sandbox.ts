import { join } from 'node:path';
import type { Command } from 'commander';
import type { RepoConfig, Settings } from '../schemas/settings.js';
import type { Tokens } from '../src/app/mcp/tokens.js';
import { loadSettings } from '../src/app/settings/load.js';
import { hardwareRepository, sampleRepository } from './sample-repository.js';
import { runUntilSignal } from './signals.js';
import { startAll, type Teardown } from './teardown.js';

const SAMPLE_IDEA = 'Let customers save their cart for later';
const ADD_A_MODEL =
  'none. To add one, put DISCOVER_MODEL=anthropic:<id> and ANTHROPIC_API_KEY in .env (others: docs/model.md)';
const HARDWARE_CHANNEL = 'CHARDWARE';
const AGENT = 'sandbox-agent';

const HINTS = [
  { channel: 'CGENERAL', text: `/discover ${SAMPLE_IDEA}`, about: 'Start a spec interview' },
  { channel: 'CGENERAL', text: '/discover pick', about: 'Pick a target from a ranked table' },
  {
    channel: 'CGENERAL',
    text: '/discover tournament Gift cards, Saved carts, Order tracking',
    about: 'Hold a secret vote',
  },
  {
    channel: 'CGENERAL',
    text: '/discover agents speed up the slow SQL query for orders',
    about: 'Find specialist agents for a task',
  },
  {
    channel: HARDWARE_CHANNEL,
    text: '/discover goal A fast noise filter for the image pipeline',
    about: 'Clarify a hardware goal',
  },
  { channel: 'CGENERAL', text: '/discover help', about: 'See what the bot can do' },
];

export interface SandboxFlags {
  fresh?: boolean;
}

export function registerSandbox(program: Command): void {
  program
    .command('sandbox')
    .description('Try the bot in a browser, against a local stand-in for Slack')
    .option('--fresh', 'forget the threads, pull requests and tickets of earlier runs')
    .action(async (flags: SandboxFlags) => runSandbox(await loadSettings(process.env, process.cwd()), flags));
}

export function runSandbox(settings: Settings, { fresh = false }: SandboxFlags): Promise<void> {
  return runUntilSignal(() => startAll((teardown) => assemble(settings, fresh, teardown)));
}

/** Only a token's hash is stored, so each start prints a new one. */
async function renewToken(tokens: Tokens): Promise<string> {
  if ((await tokens.list()).some(({ name }) => name === AGENT)) await tokens.revoke(AGENT);
  return tokens.create(AGENT);
}

async function assemble(settings: Settings, fresh: boolean, teardown: Teardown): Promise<void> {
  // Loaded late, so that the commands that need neither Slack nor Redis start quickly.
  const { startSandbox } = await import('../sandbox/page/index.js');
  const { postSampleDiscussion } = await import('../sandbox/page/sample-discussion.js');
  const { listenRefusal } = await import('../handlers/http.js');
  const { connectRedis } = await import('../src/adapters/redis/connect.js');
  const { startEmbeddedRedis } = await import('../src/adapters/redis/embedded.js');
  const { onStandIn } = await import('./sandbox-forge.js');
  const { openState } = await import('./sandbox-state.js');
  const { Tokens } = await import('../src/app/mcp/tokens.js');
  const { createLogger, startService } = await import('./service.js');

  const { host, port, model } = settings;
  const dataDir = join(settings.dataDir, 'sandbox');
  const { stateDir, journal } = await openState(dataDir, { fresh, teardown });
  const docsDir = settings.docsDirIsSet ? settings.docsDir : join(dataDir, 'docs');
  // A real workspace's channel ids mean nothing here, and anyone can pose as someone on an allow-list.
  const configured = settings.repositories.map((repo): RepoConfig => ({
    ...repo,
    planner: undefined,
    channels: ['*'],
  }));
  // A channel works on the first repository that it is allowed.
  const chosen =
    configured.length > 0
      ? configured
      : await Promise.all([hardwareRepository(dataDir, HARDWARE_CHANNEL), sampleRepository(dataDir)]);

  let openPages!: () => void;
  const ready = new Promise<void>((resolve) => (openPages = resolve));
  const slack = await startSandbox({ port, host, hints: HINTS, journal, ready }).catch((error: unknown) => {
    throw listenRefusal(error, host, port);
  });
  teardown.add(() => slack.close());

  // Whatever REDIS_URL says, the sandbox's conversations never share a Redis with a real workspace's.
  const redis = await startEmbeddedRedis(stateDir, console.log);
  teardown.add(() => redis.stop());
  const connection = connectRedis(redis.url);
  const agentToken = await renewToken(new Tokens(connection)).finally(() => connection.disconnect());

  const { botToken, appToken, apiUrl, forge } = slack;
  slack.recordCalls = forge.recordCalls = false;
  const repositories: RepoConfig[] = [];
  for (const repo of chosen) repositories.push(await onStandIn(repo, { forge, dataDir, stateDir, teardown }));

  const service = await startService(
    {
      ...settings,
      slack: { botToken, appToken, apiUrl, signingSecret: undefined },
      host: '127.0.0.1',
      port: 0,
      redisUrl: redis.url,
      dataDir,
      docsDir,
      repositories,
    },
    // Routine lines would bury the address.
    {
      role: 'all',
      logger: createLogger({ logLevel: settings.logLevel === 'info' ? 'warn' : settings.logLevel }),
    },
  );
  teardown.add(() => service.stop());
  if (slack.history('CGENERAL').length === 0) await postSampleDiscussion(slack);
  openPages();

  const places = repositories.map(
    ({ name, kind, source, channels }) =>
      `${kind === 'path' ? source : name}${channels.includes(HARDWARE_CHANNEL) ? ' (#hardware)' : ''}`,
  );
  console.log(`
The sandbox is running. It stands in for Slack and a forge, and never pushes to a real remote.

  Open        ${slack.url}
  Type        /discover ${SAMPLE_IDEA}
  Repository  ${places.join('\n              ')}
  Forge       ${forge.url}
  Documents   ${docsDir}
  Model       ${model ? `${model.name}, at ${model.url}` : ADD_A_MODEL}
  Metrics     ${service.url}/metrics
  Agents      claude mcp add --transport http discover ${service.url}/mcp --header "Authorization: Bearer ${agentToken}"
              For Codex and Cursor, see docs/coding-agents.md.

Ctrl-C stops it. The threads are kept for next time, unless you start it with --fresh.
To use a real workspace, see docs/slack-setup.md.`);
}
