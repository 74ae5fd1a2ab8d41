import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { agentProcessors } from '../jobs/agents.js';
import { digestProcessors } from '../jobs/digest.js';
import { codeGuard, lookingProcessors } from '../jobs/looking.js';
import { readingProcessors } from '../jobs/reading.js';
import { createEraser, deleteDataProcessor, purgeWordsProcessor } from '../jobs/erase.js';
import { goalProcessors } from '../jobs/goal.js';
import { exportProcessor } from '../jobs/export.js';
import { importProcessors } from '../jobs/import.js';
import { memoryProcessors, withEarlierSpecs } from '../jobs/memory.js';
import { planProcessor } from '../jobs/plan.js';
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
import type { ChannelRepos } from '../src/app/commands/channel-repos.js';
import type { Conversations } from '../src/runtime/conversation/conversations.js';
import { postDue } from '../src/flows/digest/post-due.js';
import type { Schedules } from '../src/flows/digest/schedules.js';
import { Discoveries } from '../src/flows/pick/targets/store.js';
import type { OpenWork } from '../src/flows/open-work.js';
import type { Metrics } from '../src/adapters/metrics.js';
import type { encoderOf } from '../src/adapters/model/encoder.js';
import { loadModel } from '../src/adapters/model/load.js';
import type { Memory } from '../src/delivery/memory/memory.js';
import type { RepoSpecs } from '../src/delivery/memory/repo-specs.js';
import { SpecStore } from '../src/delivery/spec-store.js';
import type { Repositories } from '../src/adapters/git/repositories.js';
import type { SlackClient, Workspace } from '../src/adapters/slack/client.js';
import { scoringWith } from '../src/flows/tournament/judge.js';
import type { Directory } from '../src/adapters/slack/directory.js';
import type { Teardown } from './teardown.js';

export interface JobParts {
  settings: Settings;
  redis: Redis;
  patientRedis: Redis;
  slack: SlackClient;
  workspace: Workspace;
  directory: Directory;
  conversations: Conversations;
  work: OpenWork;
  repositories: Repositories;
  repos: ChannelRepos;
  schedules: Schedules;
  memory: Memory;
  repoSpecs: RepoSpecs;
  encoder: ReturnType<typeof encoderOf>;
  encodeSpecs: () => void;
  fetch: typeof fetch;
  metrics: Metrics;
  logger: Logger;
  now: () => number;
}

/** Gives each kind of job its processor, and starts the workers that run them. */
export async function startJobs(parts: JobParts, teardown: Teardown): Promise<void> {
  const { settings, redis, patientRedis, slack, workspace, directory, conversations, work, repositories } =
    parts;
  const { repos, schedules, memory, repoSpecs, encoder, encodeSpecs, fetch, metrics, logger, now } = parts;
  const { interview } = settings;
  const discoveries = new Discoveries({ repositories, slack, dataDir: settings.dataDir });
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
