import { pino, type Logger } from 'pino';
import { Background } from '../handlers/background.js';
import { createBolt, type Bolt, type BoltOptions } from '../handlers/bolt.js';
import { CatchUp } from '../handlers/catch-up/catch-up.js';
import { listen, type HttpServer } from '../handlers/http.js';
import { registerListeners } from '../handlers/listeners.js';
import { onMcpRequest } from '../handlers/mcp.js';
import { readBacklog } from '../jobs/backlog.js';
import { watchForDataLoss } from '../jobs/data-loss.js';
import { JobQueues } from '../jobs/queues.js';
import type { Settings } from '../schemas/settings.js';
import { ChannelRepos } from '../src/app/commands/channel-repos.js';
import { Commands } from '../src/app/commands/commands.js';
import { Ledger } from '../src/app/commands/ledger.js';
import { Tokens } from '../src/app/mcp/tokens.js';
import { Conversations } from '../src/runtime/conversation/conversations.js';
import { Schedules } from '../src/flows/digest/schedules.js';
import { OpenWork } from '../src/flows/open-work.js';
import { FLOWS, stepIsolated } from '../src/app/flows.js';
import { Metrics } from '../src/adapters/metrics.js';
import { encoderOf } from '../src/adapters/model/encoder.js';
import { ERASED, openBroadcast } from '../src/adapters/redis/broadcast.js';
import { REWRITE_WANTED, Rewriter } from '../src/adapters/redis/rewrite.js';
import { traceOf } from '../src/runtime/conversation/trace.js';
import { Refusal } from '../src/refusal.js';
import { rememberEarlier } from '../src/app/remember-earlier.js';
import { Memory } from '../src/delivery/memory/memory.js';
import { RepoSpecs } from '../src/delivery/memory/repo-specs.js';
import { within } from '../src/delivery/memory/within.js';
import { Repositories } from '../src/adapters/git/repositories.js';
import { SlackClient } from '../src/adapters/slack/client.js';
import { refuseToken } from '../src/adapters/slack/errors.js';
import { TokenWatch } from '../src/adapters/slack/token-watch.js';
import { Stalled } from '../src/runtime/conversation/stalled.js';
import { Directory } from '../src/adapters/slack/directory.js';
import { startJobs } from './service-jobs.js';
import { openRedis } from './service-redis.js';
import { startAll, type Teardown } from './teardown.js';

/** A `bot` takes Slack's payloads and runs turns. A `worker` runs jobs and recovery. */
export type Role = 'all' | 'bot' | 'worker';

export interface ServiceOptions {
  role: Role;
  fetch?: typeof fetch;
  now?: () => number;
  logger?: Logger;
}

export interface Service {
  /** Where the health checks are, and `/slack/events` in HTTP mode. */
  url: string;
  stop(): Promise<void>;
}

const READINESS_MS = 2000;

/** The composition root. If a part fails to start, those before it are stopped again. */
export async function startService(settings: Settings, options: ServiceOptions): Promise<Service> {
  const { started: url, stop } = await startAll((teardown) => assemble(settings, options, teardown));
  return { url, stop };
}

async function assemble(settings: Settings, options: ServiceOptions, teardown: Teardown): Promise<string> {
  const { role, fetch = globalThis.fetch, now = Date.now, logger = createLogger(settings) } = options;
  const launchedAtMs = Date.now();
  const { botToken, apiUrl } = settings.slack;
  if (!botToken) {
    throw new Refusal(
      'SLACK_BOT_TOKEN is not set. See docs/slack-setup.md, or try `discover-bot sandbox` with no Slack.',
    );
  }
  const transport = role === 'worker' ? undefined : transportOf(settings);
  const metrics = new Metrics();
  const slack = new SlackClient({ token: botToken, apiUrl, fetch: options.fetch, metrics });
  const workspace = await slack.identify().catch(refuseToken('SLACK_BOT_TOKEN'));
  const { redis, patientRedis } = await openRedis(settings, logger, teardown);

  const repositories = new Repositories(settings, patientRedis);
  const jobs = new JobQueues({ redis, logger });
  teardown.add(() => jobs.close());
  const { admins, interview } = settings;
  const directory = new Directory({ slack, workspace, admins, logger, now });
  const { sharing } = directory;
  const shared = await openBroadcast(patientRedis, 'shared', (channel) => sharing.note(channel, true));
  teardown.add(shared.close);
  sharing.onShared = shared.send;
  const closing = new AbortController();
  const conversations = new Conversations({
    screening: {
      sharing,
      lists: (repo, channel) =>
        repositories.allowedIn({ channel, shared: true }).some(({ name }) => name === repo),
      hostPaths: [settings.docsDir, settings.dataDir],
    },
    namer: { unnamed: () => directory.unnamed(), insist: (id) => directory.insist(id, closing.signal) },
    redis,
    slack,
    flows: FLOWS,
    stepIsolated,
    jobs,
    logger,
    metrics,
    workspace,
    now,
    model: settings.model !== undefined,
  });
  const rewriter = new Rewriter(redis, (message, error) => logger.warn(traceOf(error), message));
  teardown.add(() => rewriter.stop());
  const erased = await openBroadcast(patientRedis, ERASED, (message) =>
    message === REWRITE_WANTED ? void rewriter.wake() : conversations.forget(message),
  );
  void rewriter.wake();
  teardown.add(erased.close);
  const background = new Background(logger);
  teardown.add(() => Promise.all([conversations.close(), background.settled()]));
  // It closes after the workers, so that the process looks alive while its last jobs run.
  let server: HttpServer | undefined;
  teardown.add(() => server?.close());

  const work = new OpenWork({ redis, conversations, now });
  const repos = new ChannelRepos(redis, repositories);
  const schedules = new Schedules(redis, workspace.team, settings.defaultDigest, now);
  const dataWatch = watchForDataLoss({ redis, schedules, logger, metrics, now });
  teardown.add(() => dataWatch.stop());
  const encoder = encoderOf(settings, fetch, logger);
  const memory = new Memory(redis, workspace.team, encoder);
  const repoSpecs = new RepoSpecs(redis, repositories, workspace.team);
  teardown.add(() => closing.abort());
  // Shutdown doesn't wait for this, as the next start goes on with it.
  const encodeSpecs = (): void =>
    void memory.encodeAll().catch(() => logger.warn('could not index the specs'));
  background.run('index the finished specs', () =>
    rememberEarlier(redis, workspace, closing.signal).then(encodeSpecs),
  );

  const common = { conversations, work, directory, slack, workspace, logger, now };
  if (role !== 'bot') {
    const stores = { redis, patientRedis, repositories, repos, schedules, memory, repoSpecs };
    await startJobs({ ...common, ...stores, settings, encoder, encodeSpecs, fetch, metrics }, teardown);
  }

  let bolt: Bolt | undefined;
  let catchUp: CatchUp | undefined;
  if (transport) {
    const ledger = new Ledger(redis, workspace.team, now);
    const commands = new Commands({
      conversations,
      work,
      directory,
      ledger,
      repos,
      schedules,
      memory,
      repoSpecs: role === 'all' ? repoSpecs : undefined,
      interview,
      now,
    });
    const services = { ...common, commands, ledger, background };
    catchUp = new CatchUp(services, redis, launchedAtMs);
    teardown.add(() => catchUp?.close());
    await catchUp.start();
    bolt = createBolt({ botToken, transport, apiUrl, workspace, fetch, logger, metrics, catchUp });
    registerListeners(bolt.app, services);
  }

  const tokenWatch = new TokenWatch(slack, logger, () => catchUp?.missed('Slack takes the token again'));
  teardown.add(() => tokenWatch.close());
  const draining = new AbortController();
  const forAgents = {
    redis,
    tokens: new Tokens(redis),
    conversations,
    memory,
    repoSpecs: role === 'bot' ? undefined : repoSpecs,
    repositories,
    configured: settings.repositories,
    directory,
    logger,
    now,
    stopping: draining.signal,
  };
  server = await listen({
    host: settings.host,
    port: settings.port,
    onSlackRequest: bolt?.onRequest,
    onMcpRequest: (request, response) => onMcpRequest(forAgents, request, response),
    readiness: async () => ({
      redis: (await ifAnswered(redis.ping())) !== undefined,
      ...(bolt && { slack: bolt.connected() }),
      ...(!tokenWatch.isAccepted && { token: false }),
      ...dataWatch.readiness(),
    }),
    stalled: async () => (await ifAnswered(new Stalled(redis).countByReason())) ?? {},
    metrics: async () => metrics.text(await ifAnswered(readBacklog(redis)), tokenWatch.isAccepted),
  });
  teardown.add(() => bolt?.close());
  teardown.add(() => server.drain());
  teardown.add(() => draining.abort());
  await bolt?.connect();
  catchUp?.listening();
  const mode = transport && ('appToken' in transport ? 'socket' : 'http');
  const model = settings.model?.name ?? 'none: set DISCOVER_MODEL to add one (docs/model.md)';
  logger.info({ role, transport: mode, url: server.url, team: workspace.team, model }, 'ready');
  return server.url;
}

export function createLogger({ logLevel }: Pick<Settings, 'logLevel'>): Logger {
  return pino({ level: logLevel });
}

function transportOf({ slack: { appToken, signingSecret } }: Settings): BoltOptions['transport'] {
  if (appToken) return { appToken };
  if (signingSecret) return { signingSecret };
  throw new Refusal(
    'Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP mode. See docs/slack-setup.md.',
  );
}

/** Nothing, if Redis fails or hangs. */
function ifAnswered<Answer>(asked: Promise<Answer>): Promise<Answer | undefined> {
  return within(
    READINESS_MS,
    asked.catch(() => undefined),
  );
}
