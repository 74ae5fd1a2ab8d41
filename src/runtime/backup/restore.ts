import type { ChainableCommander, Redis } from 'ioredis';
import type { ConversationEntry, Entry, StoredKey } from '../../../schemas/backup.js';
import { postedSchema, recordSchema } from '../../../schemas/stored.js';
import { indexAfresh } from '../conversation/indexes.js';
import { CHORES, keys, POSTED_FIELD, PREFIX } from '../../adapters/redis/keys.js';
import type { JobStarter } from '../conversation/runtime.js';
import { Refusal } from '../../refusal.js';
import { readBackup } from './backup-file.js';
import { count, type Tally } from './backup.js';
import { isCarried, runAll, scanNames } from './keyspace.js';

/** Redis syncs each transaction to disk, so entries share one. */
const ENTRIES_AT_ONCE = 200;

function writeKey(write: ChainableCommander, stored: StoredKey): void {
  const key = PREFIX + stored.name;
  write.del(key);
  if (stored.is === 'string') write.set(key, stored.value);
  else if (stored.is === 'hash') write.hset(key, stored.value);
  else if (stored.is === 'zset')
    for (const [member, score] of Object.entries(stored.value)) write.zadd(key, score, member);
  else for (const member of stored.value) write[stored.is === 'list' ? 'rpush' : 'sadd'](key, member);
  if (stored.expiresAtMs !== undefined) write.pexpireat(key, stored.expiresAtMs);
}

/** Indexes are rebuilt from the record, so they agree with it however long the backup took. */
function writeConversation(write: ChainableCommander, { id, due, keys: stored }: ConversationEntry): void {
  for (const key of stored) writeKey(write, key);
  const part = (suffix: string): StoredKey | undefined =>
    stored.find(({ name }) => name === `c:${id}${suffix}`);
  if (part(':aside')) write.sadd(keys.anyAside, id);
  if (due) write.zadd(keys.due, 0, id, 0, id + CHORES);

  const hash = part('');
  const { data: record } = recordSchema.safeParse(hash?.value);
  if (!record || hash?.is !== 'hash') return;
  const { team, channel, thread } = record;
  // Its root couldn't be posted, which took it off every list.
  if (thread === undefined && part(':aside') && !due) return;
  if (thread !== undefined) write.set(keys.thread(team, channel, thread), id);
  else if (hash.value.root) write.sadd(`${PREFIX}rooting:${team}:${channel}`, id);
  for (const [name = '', ...rest] of indexAfresh(id, record)) write.call(name, ...rest);
  for (const [field, value] of Object.entries(hash.value)) {
    const posted = field.startsWith(POSTED_FIELD) && postedSchema.parse(value);
    if (posted && posted.channel !== channel)
      write.set(keys.direct(posted.channel, posted.ts), field.slice(POSTED_FIELD.length));
  }
}

async function writeAll(redis: Redis, jobs: JobStarter, entries: Entry[]): Promise<void> {
  const write = redis.multi();
  for (const entry of entries) {
    if (entry.type === 'key') writeKey(write, entry.key);
    else writeConversation(write, entry);
  }
  await runAll(write);
  const queued = entries.flatMap((entry) => (entry.type === 'key' ? [] : entry.jobs));
  await Promise.all(queued.map(({ dueAtMs, ...job }) => jobs.start(job, Math.max(0, dueAtMs - Date.now()))));
}

/** BullMQ names each worker's connection. A Redis that won't list its clients can't tell. */
async function hasWorkers(redis: Redis): Promise<boolean> {
  const clients = String(await redis.client('LIST').catch(() => '')).split('\n');
  const db = ` db=${redis.options.db ?? 0} `;
  return clients.some((client) => client.includes(` name=${PREFIX}jobs:`) && client.includes(db));
}

/** Writes nothing unless the whole file is sound. With `replace`, all that the bot has stored is deleted first. */
export async function restore(
  redis: Redis,
  openJobs: () => JobStarter,
  path: string,
  { replace = false } = {},
): Promise<Tally> {
  const tally = { conversations: 0, jobs: 0, keys: 0 };
  try {
    for await (const entry of readBackup(path)) count(tally, entry);
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(`${error.message} Nothing was written.`) : error;
  }
  if (await hasWorkers(redis))
    throw new Refusal('The service is running on this Redis. Stop it first. Nothing was written.');
  for await (const names of scanNames(redis)) {
    if (replace) await redis.unlink(names.map((name) => PREFIX + name));
    else if (names.some(isCarried)) {
      throw new Refusal(
        "This Redis already holds the bot's data. Add --replace to delete that and restore the file in its place. Nothing was written.",
      );
    }
  }

  // The next start puts the restored specs into the search, and looks for what their threads have missed.
  await redis.del(keys.cardsComplete, keys.catchUpIndexed);
  const jobs = openJobs();
  const batch: Entry[] = [];
  for await (const entry of readBackup(path)) {
    if (batch.push(entry) === ENTRIES_AT_ONCE) await writeAll(redis, jobs, batch.splice(0));
  }
  await writeAll(redis, jobs, batch);
  return tally;
}
