import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { postedSchema, type QueuedJob } from '../schemas/stored.js';
import { keys, POSTED_FIELD } from '../src/adapters/redis/keys.js';
import { requestRewrite } from '../src/adapters/redis/rewrite.js';
import { traceOf } from '../src/runtime/conversation/trace.js';
import { Eraser } from '../src/app/erase.js';
import { Purge } from '../src/app/purge.js';
import { Quotations } from '../src/adapters/slack/quotations.js';
import type { SlackClient, Workspace } from '../src/adapters/slack/client.js';
import { postPage } from '../src/adapters/slack/messages.js';
import { renderMessage } from '../src/adapters/slack/render.js';
import { dataDeleted } from '../src/runtime/thread/deleting.js';
import type { Processor } from './processor.js';
import { QUEUE_PREFIX, withQueue } from './queues.js';

const TIDYING_MS = 5000;
const POLL_MS = 50;

const EMPTY_JOB = `if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('HSET', KEYS[1], 'data', ARGV[1]) end`;

/** BullMQ won't remove a job that is running. That one loses its input now, and clears up as it ends. */
async function removeJobs(redis: Redis, names: string[], conversation: string): Promise<void> {
  const jobs = names.flatMap((name) => {
    const [, queue, id] = /^jobs:([^:]+):([^:]+)$/.exec(name) ?? [];
    return queue && id ? [{ queue, id }] : [];
  });
  await Promise.all(
    jobs.map(({ queue, id }) => {
      const empty: QueuedJob = {
        id,
        name: '',
        input: null,
        conversation,
        team: '',
        channel: '',
        shared: false,
      };
      return redis.eval(EMPTY_JOB, 1, `${QUEUE_PREFIX}:${queue}:${id}`, JSON.stringify(empty));
    }),
  );
  for (const name of new Set(jobs.map(({ queue }) => queue))) {
    const own = jobs.filter((job) => job.queue === name);
    await withQueue(redis, name, (queue) => Promise.all(own.map(({ id }) => queue.remove(id))));
  }
}

export function createEraser(redis: Redis, dataDir: string): Eraser {
  return new Eraser(redis, dataDir, (names, conversation) => removeJobs(redis, names, conversation));
}

async function untilDelivered(redis: Redis, record: string): Promise<void> {
  for (let waitedMs = 0; waitedMs < TIDYING_MS; waitedMs += POLL_MS) {
    if ((await redis.exists(`${record}:outbox`, `${record}:chores`)) === 0) break;
    await sleep(POLL_MS);
  }
}

export function purgeWordsProcessor(parts: {
  redis: Redis;
  slack: SlackClient;
  workspace: Workspace;
}): Processor<'purge_words'> {
  const { redis, slack, workspace } = parts;
  return async (input, { conversation, channel }) => {
    const [record, prints] = [keys.record(conversation), new Set(input.prints)];
    // An update that went out after this job had read its message would be undone by it.
    await untilDelivered(redis, record);
    await new Purge(redis, conversation, input.gone, prints).run();
    await requestRewrite(redis);
    const fields = await redis.hgetall(record);
    if (prints.size === 0 || !fields.thread) return { files: [] };
    const direct = Object.entries(fields)
      .flatMap(([field, value]) => (field.startsWith(POSTED_FIELD) ? postedSchema.parse(value) : []))
      .filter((posted) => posted.channel !== channel);
    const sinceTs = input.gone && 'ts' in input.gone ? input.gone.ts : '0';
    const quotations = new Quotations(slack, workspace, prints, sinceTs);
    const files = await quotations.dropFrom({ channel, ts: fields.thread });
    for (const posted of direct) await quotations.dropFrom(posted);
    return { files };
  };
}

export function deleteDataProcessor(parts: {
  redis: Redis;
  eraser: Eraser;
  slack: SlackClient;
  logger: Logger;
}): Processor<'delete_data'> {
  const { redis, eraser, slack, logger } = parts;
  return async ({ by }, { id, conversation, channel }) => {
    const record = keys.record(conversation);
    // The thread's buttons are being taken down, which needs what is about to go.
    await untilDelivered(redis, record);
    const thread = await redis.hget(record, 'thread');
    if (!(await eraser.erase(conversation))) return null;
    logger.info({ conversation, by }, 'Conversation deleted');
    // With the outbox gone this is tried once, and only after the fact, so that it is never said falsely.
    const [page] = renderMessage(dataDeleted(by), id);
    if (page && thread) {
      await postPage(slack, { channel, thread }, page).catch((error: unknown) =>
        logger.warn({ conversation, ...traceOf(error) }, 'The thread was not told of its deletion'),
      );
    }
    return null;
  };
}
