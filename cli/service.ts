import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { pino, type Logger } from 'pino';
import { Background } from '../handlers/background.js';
import { createBolt, type Bolt, type BoltOptions } from '../handlers/bolt.js';
import { CatchUp } from '../handlers/catch-up/catch-up.js';
import { listen, type HttpServer } from '../handlers/http.js';
import { registerListeners } from '../handlers/listeners.js';
import { onMcpRequest } from '../handlers/mcp.js';
import { agentProcessors } from '../jobs/agents.js';
import { readBacklog } from '../jobs/backlog.js';
import { watchForDataLoss } from '../jobs/data-loss.js';
import { digestProcessors } from '../jobs/digest.js';
import { codeGuard, lookingProcessors } from '../jobs/looking.js';
import { readingProcessors } from '../jobs/reading.js';
import { createEraser, deleteDataProcessor, purgeWordsProcessor } from '../jobs/erase.js';
import { goalProcessors } from '../jobs/goal.js';
import { exportProcessor } from '../jobs/export.js';
import { importProcessors } from '../jobs/import.js';
import { memoryProcessors, withEarlierSpecs } from '../jobs/memory.js';
import { planProcessor } from '../jobs/plan.js';
import { JobQueues } from '../jobs/queues.js';
import { publishProcessors } from '../jobs/publish.js';
import { repoProcessors } from '../jobs/repo.js';
import { mapCodeProcessor } from '../jobs/map-code.js';
import { pickProcessors } from '../jobs/pick.js';
import { checkApproversProcessor } from '../jobs/sign-off.js';
import { checkOwnerProcessor, sightProcessor } from '../jobs/sight.js';
import { stageFilesProcessor } from '../jobs/upload.js';
import { verifyProcessors } from '../jobs/verify.js';
import { ticketProcessors } from '../jobs/tickets.js';
import { timerProcessors } from '../jobs/timer.js';
import { FanOut, SCORES_QUEUE } from '../jobs/tournament-fan-out.js';
import { Fields } from '../jobs/tournament-fields.js';
import { tournamentProcessors } from '../jobs/tournament.js';
import { startWorkers } from '../jobs/workers.js';
import type { Settings } from '../schemas/settings.js';
import { ChannelRepos } from '../src/app/commands/channel-repos.js';
import { Commands } from '../src/app/commands/commands.js';
import { Ledger } from '../src/app/commands/ledger.js';
import { Tokens } from '../src/app/mcp/tokens.js';
import { Conversations } from '../src/runtime/conversation/conversations.js';
import { postDue } from '../src/flows/digest/post-due.js';
import { Schedules } from '../src/flows/digest/schedules.js';
import { Discoveries } from '../src/flows/pick/targets/store.js';
import { OpenWork } from '../src/flows/open-work.js';
import { FLOWS, stepIsolated } from '../src/app/flows.js';
import { Metrics } from '../src/adapters/metrics.js';
import { encoderOf } from '../src/adapters/model/encoder.js';
import { loadModel } from '../src/adapters/model/load.js';
import { ERASED, openBroadcast } from '../src/adapters/redis/broadcast.js';
import { connectRedis, refuseCluster, refuseUnanswered } from '../src/adapters/redis/connect.js';
import { startEmbeddedRedis } from '../src/adapters/redis/embedded.js';
import { Refusal } from '../src/refusal.js';
import { rememberEarlier } from '../src/app/remember-earlier.js';
import { Memory } from '../src/delivery/memory/memory.js';
import { RepoSpecs } from '../src/delivery/memory/repo-specs.js';
import { SpecStore } from '../src/delivery/spec-store.js';
import { Repositories } from '../src/adapters/git/repositories.js';
import { SlackClient } from '../src/adapters/slack/client.js';
import { refuseToken } from '../src/adapters/slack/errors.js';
import { TokenWatch } from '../src/adapters/slack/token-watch.js';
import { Stalled } from '../src/runtime/conversation/stalled.js';
import { scoringWith } from '../src/flows/tournament/judge.js';
import { Directory } from '../src/adapters/slack/directory.js';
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

const REDIS_START_MS = 30_000;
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
  const discoveries = new Discoveries({ repositories, slack, dataDir: settings.dataDir });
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
  const erased = await openBroadcast(patientRedis, ERASED, (id) => conversations.forget(id));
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

  if (role !== 'bot') {
    const stopping = new AbortController();
    const model = await loadModel(settings, {
      redis: patientRedis,
      fetch,
      logger,
      metrics,
      stopping: stopping.signal,
    });
    const fields = new Fields({
      redis: patientRedis,
      repositories,
      discoveries,
      slack,
      dataDir: settings.dataDir,
    });
    const score = scoringWith(model);
    const fanOut = new FanOut({ redis: patientRedis, conversations, score, logger, now });
    teardown.add(() => fanOut.close());
    const eraser = createEraser(redis, settings.dataDir);
    const specs = new SpecStore(patientRedis, encodeSpecs);
    const mayShowCode = codeGuard(repositories, directory);
    const remembering = { memory, encoder, repoSpecs, repositories, directory, mayShowCode };
    const processors = {
      delete_data: deleteDataProcessor({ redis, eraser, slack, logger }),
      ...tournamentProcessors(fields, fanOut),
      ...repoProcessors({ settings, repositories, specs }),
      plan: planProcessor({ settings, repositories, specs, model, now, stopping: stopping.signal }),
      ...publishProcessors(repositories, directory, settings.docsDir),
      map_code: mapCodeProcessor(repositories, directory),
      export: exportProcessor(repositories, settings, now),
      ...ticketProcessors({ repositories, directory, redis: patientRedis, docsDir: settings.docsDir, now }),
      ...pickProcessors(discoveries, work),
      ...agentProcessors(repositories, logger, model),
      ...goalProcessors(repositories, settings),
      ...readingProcessors(model, mayShowCode),
      ...lookingProcessors(repositories, mayShowCode, model),
      ...verifyProcessors({ repositories, slack, directory, mayShowCode, model }),
      check_approvers: checkApproversProcessor(directory),
      ...memoryProcessors(remembering),
      ...timerProcessors,
      stage_files: stageFilesProcessor(slack),
      ...importProcessors({ slack, directory, workspace }),
      check_owner: checkOwnerProcessor(directory),
      purge_words: purgeWordsProcessor({ redis: patientRedis, slack, workspace }),
      check_sight: sightProcessor(directory, now),
      ...digestProcessors({ redis, conversations, work, discoveries, interview, now }),
    };
    await schedules.replan();
    const ticks = {
      digest: () => postDue({ schedules, conversations, directory, repos, workspace, logger, now }),
    };
    const workers = await startWorkers({
      redis: patientRedis,
      conversations,
      processors: { ...processors, read: withEarlierSpecs(remembering, processors.read) },
      ticks,
      clearUp: (conversation, outcome) => eraser.erase(conversation, outcome),
      children: { [SCORES_QUEUE]: (job) => fanOut.process(job) },
      metrics,
      logger,
      now,
    });
    teardown.add(() => workers.close());
    teardown.add(() => stopping.abort());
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
    const services = {
      conversations,
      work,
      commands,
      ledger,
      directory,
      slack,
      workspace,
      background,
      logger,
      now,
    };
    catchUp = new CatchUp(services, redis, launchedAtMs);
    teardown.add(() => catchUp?.close());
    await catchUp.start();
    bolt = createBolt({ botToken, transport, apiUrl, workspace, fetch, logger, metrics, catchUp });
    registerListeners(bolt.app, services);
  }

  const token = new TokenWatch(slack, logger, () => catchUp?.missed('Slack takes the token again'));
  teardown.add(() => token.close());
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
      ...(!token.isAccepted && { token: false }),
      ...dataWatch.readiness(),
    }),
    stalled: async () => (await ifAnswered(new Stalled(redis).countByReason())) ?? {},
    metrics: async () => metrics.text(await ifAnswered(readBacklog(redis)), token.isAccepted),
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

/** `redis` fails at once while the server is away, so that nothing is acknowledged. Jobs wait on `patientRedis`. */
async function openRedis(
  { redisUrl, dataDir }: Settings,
  logger: Logger,
  teardown: Teardown,
): Promise<{ redis: Redis; patientRedis: Redis }> {
  let url = redisUrl;
  if (url === undefined) {
    const embedded = await startEmbeddedRedis(dataDir, (line) => logger.info(line));
    teardown.add(() => embedded.stop());
    url = embedded.url;
  }
  const retryStrategy = (attempt: number) => Math.min(attempt * 50, 1000);
  const redis = connectRedis(url, { enableOfflineQueue: false, maxRetriesPerRequest: 0, retryStrategy });
  const patientRedis = connectRedis(url, { retryStrategy });
  let lost = false;
  redis.on('ready', () => {
    if (lost) logger.info('Redis is back');
    lost = false;
  });
  for (const connection of [redis, patientRedis]) {
    teardown.add(() => connection.disconnect());
    connection.on('error', ({ message }: Error) => {
      if (!lost) logger.error({ reason: message }, 'Redis is out of reach');
      lost = true;
    });
  }
  await once(redis, 'ready', { signal: AbortSignal.timeout(REDIS_START_MS) }).catch(refuseUnanswered);
  await refuseCluster(redis);
  return { redis, patientRedis };
}

/** Nothing, if Redis fails or hangs. */
function ifAnswered<Answer>(asked: Promise<Answer>): Promise<Answer | undefined> {
  return Promise.race([asked.catch(() => undefined), sleep(READINESS_MS, undefined, { ref: false })]);
}
