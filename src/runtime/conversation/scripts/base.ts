import { CHORES, POSTED_FIELD, PREFIX } from '../../../adapters/redis/keys.js';
import { WORKING_NOTE } from '../../../adapters/slack/keys.js';
import { HELD, INTAKE } from '../../catch-up/intake-script.js';

export const DEDUPE_SECONDS = 48 * 60 * 60;
/** How long the process that stored an event has to itself, before recovery steps in. */
const GRACE_MS = 1000;

/**
 * ARGV[1] is always the conversation's id. Schedules use Redis's clock, which all processes share.
 * Invariant: a conversation with work left is in `due`, unless it is paused until its next event.
 * The field `holder` is the last lease's token. Whoever changes the state or the posts without that lease deletes it.
 */
export const BASE = `
local P, id = '${PREFIX}', ARGV[1]
local C, DUE = P .. 'c:' .. id, P .. 'due'
local call = redis.call
local clock = call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local function dueIn(member, ms) call('ZADD', DUE, now + ms, member) end

${INTAKE}
local function enqueue(target, event, dedupeKey)
  if dedupeKey ~= '' and not call('SET', P .. 'seen:' .. dedupeKey, 1, 'NX', 'EX', ${DEDUPE_SECONDS}) then
    return false
  end
  if not hear(P .. 'c:' .. target .. ':heard', dedupeKey) then return false end
  if holdBack(target, event) then return target .. '${HELD}' end
  call('RPUSH', P .. 'c:' .. target .. ':inbox', event)
  dueIn(target, ${GRACE_MS})
  return target
end

local function addChore(name, chore)
  call('HSET', C .. ':chores', name, chore)
  dueIn(id .. '${CHORES}', ${GRACE_MS})
end

-- The time tells this chore from the same one that is being sent.
local function showWorkingAgain()
  local working = call('HGET', C, 'working')
  if working then addChore('working', '{"atMs":' .. now .. ',' .. string.sub(working, 2)) end
end

local function keyIn(effect) return string.match(effect or '', '"key":"([^"]+)"') end

local function place() return table.concat(call('HMGET', C, 'team', 'channel'), ':') end

local function endRooting()
  local at = place()
  call('SREM', P .. 'rooting:' .. at, id)
  if call('EXISTS', P .. 'rooting:' .. at) == 0 then call('DEL', P .. 'early:' .. at) end
end

local function bind(thread)
  call('HSET', C, 'thread', thread)
  call('HDEL', C, 'root', 'responseUrl', 'typed')
  call('SET', P .. 'thread:' .. place() .. ':' .. thread, id)
  local early = call('LRANGE', P .. 'early:' .. place(), 0, -1)
  for i = 1, #early, 3 do
    if early[i] == thread then enqueue(id, early[i + 1], early[i + 2]) end
  end
  endRooting()
end

-- The first message recorded under a key stands. Any other is deleted.
local function record(key, channel, ts, token)
  local field, posted = '${POSTED_FIELD}' .. key, channel .. ' ' .. ts
  if call('EXISTS', C) == 0 then return posted end
  local first = call('HGET', C, field)
  if not first then
    -- A note that the bot is working, heard of when the work is over.
    if string.find(key, '%${WORKING_NOTE}$') and key ~= keyIn(call('HGET', C, 'working')) then
      addChore(key, cjson.encode({type = 'remove', key = key}))
    end
    call('HSET', C, field, posted)
    if call('HGET', C, 'holder') ~= token then call('HDEL', C, 'holder') end
    if channel ~= call('HGET', C, 'channel') then call('SET', P .. 'direct:' .. channel .. ':' .. ts, key) end
    if call('HGET', C, 'root') == key then bind(ts) end
  elseif first ~= posted then
    addChore(posted, cjson.encode({type = 'delete', channel = channel, ts = ts}))
  end
  return first or posted
end

local function setAside(entry)
  call('RPUSH', C .. ':aside', entry)
  call('SADD', P .. 'aside', id)
end
`;
