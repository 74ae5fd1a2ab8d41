import type { Redis } from 'ioredis';
import { z } from 'zod';
import type { ConversationEntry, Entry, StoredKey } from '../../../schemas/backup.js';
import { queuedJobSchema } from '../../../schemas/stored.js';
import { PREFIX } from '../../adapters/redis/keys.js';
import { inGroups } from '../../text/groups.js';
import { STATE_FIELD } from '../conversation/state-fields.js';
import { writeBackup } from './backup-file.js';
import { isCarried, ownerOf, scanNames } from './keyspace.js';

const CONVERSATIONS_AT_ONCE = 16;

const READ = `
local P, call, found, taken = '${PREFIX}', redis.call, {}, {}
local COMMANDS = {string = {'GET'}, hash = {'HGETALL'}, list = {'LRANGE', 0, -1}, set = {'SMEMBERS'},
  zset = {'ZRANGE', 0, -1, 'WITHSCORES'}}
local function read(name)
  local kind = call('TYPE', P .. name).ok
  if kind == 'none' or taken[name] then return end
  taken[name] = true
  local command = COMMANDS[kind]
  local value = call(command[1], P .. name, unpack(command, 2))
  found[#found + 1] = {name, kind, call('PTTL', P .. name), kind == 'string' and {value} or value}
end`;

const READ_KEYS = `${READ}
for _, name in ipairs(ARGV) do read(name) end
return found`;

/**
 * A conversation and the jobs that it waits for, in one step: read apart, a job could end in between and be in
 * neither. Its state and inbox name those jobs, and any file of candidates that is newer than the scan.
 */
const READ_CONVERSATION = `${READ}
local id, queues, scanned = ARGV[1], cjson.decode(ARGV[2]), cjson.decode(ARGV[3])
local C = 'c:' .. id
for _, part in ipairs({'', ':inbox', ':outbox', ':chores', ':aside', ':tokens'}) do read(C .. part) end
for _, name in ipairs(scanned) do read(name) end

local texts = call('LRANGE', P .. C .. ':inbox', 0, -1)
for _, name in ipairs(call('HKEYS', P .. C)) do
  if string.find(name, '^${STATE_FIELD}') then texts[#texts + 1] = call('HGET', P .. C, name) end
end
local text = table.concat(texts)
for handle in string.gmatch(text, '"handle":"(%x+)"') do read(C .. ':field:' .. handle) end
local jobs = {}
for job in string.gmatch(text, '"id":"(' .. id .. '%.%d+)"') do
  for _, queue in ipairs(taken[job] and {} or queues) do
    local data, added, delay, finished =
      unpack(call('HMGET', queue .. ':' .. job, 'data', 'timestamp', 'delay', 'finishedOn'))
    if data and not finished then jobs[#jobs + 1] = {data, added + (delay or 0)} end
  end
  taken[job] = true
end
local due = call('ZSCORE', P .. 'due', id) or call('ZSCORE', P .. 'due', id .. ':chores')
return {found, jobs, due and 1 or 0}`;

const foundSchema = z.array(
  z
    .tuple([z.string(), z.enum(['string', 'hash', 'list', 'set', 'zset']), z.number(), z.array(z.string())])
    .transform(([name, is, leftMs, values]): StoredKey => {
      const key = { name, ...(leftMs >= 0 && { expiresAtMs: Date.now() + leftMs }) };
      if (is === 'string') return { ...key, is, value: values.join('') };
      if (is === 'list' || is === 'set') return { ...key, is, value: values };
      const pairs = inGroups(values, 2).map(([field = '', value = '']) => [field, value] as const);
      return { ...key, is, value: Object.fromEntries(pairs) };
    }),
);
const conversationSchema = z.tuple([foundSchema, z.array(z.tuple([z.string(), z.number()])), z.number()]);

export interface Tally {
  conversations: number;
  jobs: number;
  /** Those that belong to no conversation: schedules, channel settings, de-duplication. */
  keys: number;
}

export function count(tally: Tally, entry: Entry): void {
  tally[entry.type === 'key' ? 'keys' : 'conversations'] += 1;
  if (entry.type === 'conversation') tally.jobs += entry.jobs.length;
}

async function capture(
  redis: Redis,
  queueKeys: string[],
  id: string,
  names: string[],
): Promise<ConversationEntry> {
  const reply = await redis.eval(READ_CONVERSATION, 0, id, JSON.stringify(queueKeys), JSON.stringify(names));
  const [keys, queued, due] = conversationSchema.parse(reply);
  const jobs = queued.map(([data, dueAtMs]) => ({ ...queuedJobSchema.parse(JSON.parse(data)), dueAtMs }));
  return { type: 'conversation', id, due: due === 1, keys, jobs };
}

/** Conversations come last, so that whatever the file marks as seen is also in its conversation. */
async function* entriesIn(redis: Redis, queueKeys: string[]): AsyncGenerator<Entry> {
  const conversations = new Map<string, string[]>();
  for await (const names of scanNames(redis)) {
    const loose: string[] = [];
    for (const name of names.filter(isCarried)) {
      const id = ownerOf(name);
      if (id) conversations.set(id, [...(conversations.get(id) ?? []), name]);
      else loose.push(name);
    }
    for (const key of foundSchema.parse(await redis.eval(READ_KEYS, 0, ...loose))) yield { type: 'key', key };
  }
  for (const group of inGroups([...conversations], CONVERSATIONS_AT_ONCE)) {
    const entries = await Promise.all(group.map(([id, names]) => capture(redis, queueKeys, id, names)));
    // One with no record was deleted meanwhile.
    yield* entries.filter(({ id, keys }) => keys.some(({ name }) => name === `c:${id}`));
  }
}

/** Safe while the service runs. `queueKeys` are the prefixes of the queues that flows start jobs on. */
export async function backUp(redis: Redis, queueKeys: string[], path: string): Promise<Tally> {
  const tally = { conversations: 0, jobs: 0, keys: 0 };
  async function* counted(): AsyncGenerator<Entry> {
    for await (const entry of entriesIn(redis, queueKeys)) {
      count(tally, entry);
      yield entry;
    }
  }
  await writeBackup(path, counted());
  return tally;
}
