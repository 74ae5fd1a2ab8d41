import { recordSchema } from '../../../schemas/stored.js';
import { CHORES, POSTED_FIELD, PREFIX } from '../../adapters/redis/keys.js';
import { WORKING_NOTE } from '../../adapters/slack/keys.js';
import { HELD, INTAKE } from '../catch-up/intake-script.js';

export const DEDUPE_SECONDS = 48 * 60 * 60;
/** How long the process that stored an event has to itself, before recovery steps in. */
const GRACE_MS = 1000;
const RECORD_FIELDS = Object.keys(recordSchema.shape)
  .map((field) => `'${field}'`)
  .join();

/**
 * ARGV[1] is always the conversation's id. Schedules use Redis's clock, which all processes share.
 * Invariant: a conversation with work left is in `due`, unless it is paused until its next event.
 * The field `holder` is the last lease's token. Whoever changes the state or the posts without that lease deletes it.
 */
const BASE = `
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

/** ARGV[2] and ARGV[3] are the lease's token and length. ARGV[4] is the revision that the caller last saw. */
const TURN = `${BASE}
local token, leaseMs = ARGV[2], tonumber(ARGV[3])
local LEASE, INBOX, OUTBOX = C .. ':lease', C .. ':inbox', C .. ':outbox'

local function current() return call('GET', LEASE) == token and call('HGET', C, 'revision') == ARGV[4] end

local function keepLease()
  call('SET', LEASE, token, 'PX', leaseMs)
  dueIn(id, leaseMs)
end

local function release(waitMs)
  call('DEL', LEASE)
  if waitMs > 0 then dueIn(id, waitMs) else call('ZREM', DUE, id) end
  return {'rest', waitMs, call('EXISTS', C .. ':chores'), call('HGET', C, 'revision') or ''}
end

local function moveOn()
  call('HINCRBY', C, 'revision', 1)
  call('HDEL', C, 'attempting', 'progress', 'tries')
  call('HDEL', P .. 'stalled', id)
end

local function runAll(commands)
  for _, command in ipairs(cjson.decode(commands)) do call(unpack(command)) end
end

-- Hands out the next piece of work, or lets the lease go. Doing both in one step is why no wake-up is lost.
local function nextWork()
  local effect = call('LINDEX', OUTBOX, 0)
  while effect do
    local key = string.match(effect, '^{"type":"update","key":"([^"]+)"')
      or string.match(effect, '^{"type":"remove","key":"([^"]+)"')
    if string.find(effect, '^{"type":"working"') then
      key = 'working'
      if string.find(effect, '"words":""}$') then call('HDEL', C, key) else call('HSET', C, key, effect) end
    end
    if not key then break end
    addChore(key, call('LPOP', OUTBOX))
    effect = call('LINDEX', OUTBOX, 0)
  end

  local item = effect or call('LINDEX', INBOX, 0)
  if not item then return release(0) end
  if effect then
    local heldMs = math.max(call('PTTL', C .. ':hold'), call('PTTL', P .. 'hold:' .. place()))
    if heldMs > 0 then return release(heldMs) end
  end

  keepLease()
  local attempted = effect and 1 - call('HSETNX', C, 'attempting', 1) or 0
  local fields = call('HMGET', C, 'revision', 'progress', 'thread')
  return {effect and 'send' or 'step', item, fields[1], fields[2] or '{}', fields[3] or '',
    call('HINCRBY', C, 'tries', 1), attempted, call('LLEN', INBOX)}
end
`;

export const SCRIPTS = {
  open: `${BASE}
    local event, dedupeKey, threadKey = ARGV[2], ARGV[3], ARGV[4]
    local bound = threadKey ~= '' and call('GET', threadKey)
    if bound then return enqueue(bound, event, dedupeKey) end
    if call('EXISTS', C) == 1 or not enqueue(id, event, dedupeKey) then return false end
    beginHearing(dedupeKey)
    call('HSET', C, 'revision', 0, 'openedAtMs', now, unpack(ARGV, 5))
    if threadKey ~= '' then call('SET', threadKey, id) end
    return id`,

  append: `${BASE}
    return call('EXISTS', C) == 1 and enqueue(id, ARGV[2], ARGV[3])`,

  // While a root is on its way to this channel, a reply that may be under it waits in `early` for the binding.
  appendToThread: `${BASE}
    local event, dedupeKey, at, thread, mayBeOurs = unpack(ARGV, 2)
    local bound = call('GET', P .. 'thread:' .. at .. ':' .. thread)
    if bound then return enqueue(bound, event, dedupeKey) end
    if mayBeOurs == '1' and call('EXISTS', P .. 'rooting:' .. at) == 1 then
      call('RPUSH', P .. 'early:' .. at, thread, event, dedupeKey)
    end
    return false`,

  record: `${BASE}
    return record(ARGV[2], ARGV[3], ARGV[4])`,

  showWorkingAgain: `${BASE}
    showWorkingAgain()`,

  due: `${BASE}
    return call('ZRANGEBYSCORE', DUE, '-inf', now, 'LIMIT', 0, ARGV[2])`,

  // For either lease: ARGV[4] is empty or the chores' suffix.
  renew: `${BASE}
    local lease = C .. ARGV[4] .. ':lease'
    if call('GET', lease) ~= ARGV[2] then return 0 end
    dueIn(id .. ARGV[4], tonumber(ARGV[3]))
    return call('PEXPIRE', lease, ARGV[3])`,

  // Of a hash that is as the caller left it, it gives only the record's own fields.
  acquire: `${TURN}
    local takenMs = call('PTTL', LEASE)
    if takenMs > 0 then
      dueIn(id, takenMs)
      return {{'lost'}, {}, 0}
    end
    local work = nextWork()
    if work[1] == 'rest' then return {work, {}, 0} end
    local holder, revision, top = unpack(call('HMGET', C, 'holder', 'revision', 'state'))
    call('HSET', C, 'holder', token)
    if not holder or ARGV[4] ~= holder .. ' ' .. revision or ARGV[5] ~= top then
      return {work, call('HGETALL', C), 0}
    end
    local names, fields = {${RECORD_FIELDS}}, {}
    for i, value in ipairs(call('HMGET', C, unpack(names))) do
      if value then
        fields[#fields + 1] = names[i]
        fields[#fields + 1] = value
      end
    end
    return {work, fields, 1}`,

  // A field with an empty value is deleted.
  commit: `${TURN}
    local pop, indexCommands, aside, fieldCount = ARGV[5], ARGV[6], ARGV[7], tonumber(ARGV[8])
    if not current() then return {'lost'} end
    if pop == '1' then call('LPOP', INBOX) end
    if aside ~= '' then setAside(aside) end
    for i = 9, 8 + fieldCount, 2 do
      if ARGV[i + 1] == '' then call('HDEL', C, ARGV[i]) else call('HSET', C, ARGV[i], ARGV[i + 1]) end
    end
    for i = 9 + fieldCount, #ARGV do call('RPUSH', OUTBOX, ARGV[i]) end
    runAll(indexCommands)
    moveOn()
    return nextWork()`,

  // The lease check before a further send within one effect.
  mark: `${TURN}
    local progress, root = ARGV[5], ARGV[6]
    if not current() then return 0 end
    keepLease()
    call('HSET', C, 'progress', progress)
    if root ~= '' and call('HEXISTS', C, 'thread') == 0 then
      call('HSET', C, 'root', root)
      call('SADD', P .. 'rooting:' .. place(), id)
    end
    return 1`,

  // What was posted is recorded even by a process that has lost its lease.
  delivered: `${TURN}
    local aside, key, channel, ts = unpack(ARGV, 5)
    local posted = key and record(key, channel, ts, token) or ''
    if not current() then return {{'lost'}, posted} end
    if aside ~= '' then setAside(aside) end
    call('LPOP', OUTBOX)
    -- Slack clears the status when the bot posts.
    if key then showWorkingAgain() end
    moveOn()
    return {nextWork(), posted}`,

  postpone: `${TURN}
    local waitMs, wholeChannel, unsent = tonumber(ARGV[5]), ARGV[6], ARGV[7]
    if not current() then return {'lost'} end
    if unsent == '1' then call('HDEL', C, 'attempting') end
    call('SET', wholeChannel == '1' and P .. 'hold:' .. place() or C .. ':hold', 1, 'PX', waitMs)
    return release(waitMs)`,

  pause: `${TURN}
    local inboxSeen, unsent = tonumber(ARGV[5]), ARGV[6]
    if not current() then return {'lost'} end
    if unsent == '1' then call('HDEL', C, 'attempting') end
    call('HDEL', C, 'tries')
    if call('LLEN', INBOX) > inboxSeen then return nextWork() end
    release(0)
    return {'rest', 0, 0, ''}`,

  // For a conversation whose root can't be posted. It is deleted only once the person has their text back.
  abandon: `${TURN}
    local indexCommands, aside = ARGV[5], ARGV[6]
    if not current() then return {'lost'} end
    runAll(indexCommands)
    endRooting()
    stopWatching()
    if aside == '' then
      call('DEL', C, INBOX, OUTBOX, C .. ':chores', C .. ':aside', C .. ':heard', C .. ':held')
      call('SREM', P .. 'aside', id)
    else
      setAside(aside)
    end
    return release(0)`,

  // Takes an entry off the list of what was set aside. Only whoever does so puts its item back, in `box`.
  settleAside: `${BASE}
    local entry, box, item, postKey, indexCommands = unpack(ARGV, 2)
    if call('LREM', C .. ':aside', 1, entry) == 0 then return 0 end
    if call('EXISTS', C .. ':aside') == 0 then call('SREM', P .. 'aside', id) end
    if box == '' then return 1 end
    local thread = call('HGET', C, 'thread')
    if not thread and call('LINDEX', C .. ':outbox', 0) == item then
      -- A root that couldn't be posted never left the outbox, but its conversation left the lists.
      for _, command in ipairs(cjson.decode(indexCommands)) do call(unpack(command)) end
    else
      -- An error stands under a refused message's key, and makes way.
      local field, page = '${POSTED_FIELD}' .. postKey, 0
      while postKey ~= '' and call('HEXISTS', C, field) == 1 do
        local posted = call('HGET', C, field)
        local channel, ts = string.match(posted, '(%S+) (%S+)')
        if ts ~= thread then addChore(posted, cjson.encode({type = 'delete', channel = channel, ts = ts})) end
        call('HDEL', C, field, 'holder')
        page = page + 1
        field = '${POSTED_FIELD}' .. postKey .. '~' .. page
      end
      call('RPUSH', C .. ':' .. box, item)
    end
    dueIn(id, 0)
    return 1`,

  // The leases go too, so a turn under way can store nothing more. From ARGV[2] on are its other keys.
  erase: `${BASE}
    local team, thread, people = unpack(call('HMGET', C, 'team', 'thread', 'people'))
    if team then
      local at = place()
      local readable, users = pcall(cjson.decode, people or '[]')
      for _, user in ipairs(readable and users or {}) do
        call('SREM', P .. 'waiting:' .. team .. ':' .. user, id)
        call('ZREM', P .. 'finished:' .. team .. ':' .. user, id)
      end
      call('SREM', P .. 'open:' .. at, id)
      if thread then call('DEL', P .. 'thread:' .. at .. ':' .. thread) end
      endRooting()
    end
    call('SREM', P .. 'aside', id)
    call('ZREM', DUE, id, id .. '${CHORES}')
    stopWatching()
    local existed = call('DEL', C)
    for _, part in ipairs({'inbox', 'outbox', 'chores', 'aside', 'hold', 'lease', 'chores:lease', 'heard', 'held'}) do
      call('DEL', C .. ':' .. part)
    end
    for i = 2, #ARGV do call('UNLINK', ARGV[i]) end
    return existed`,

  // Settles the last chore, if there was one, and hands out the next with the pages of its message.
  chore: `${BASE}
    local token, leaseMs, outcome, name, value, detail = unpack(ARGV, 2, 7)
    local member, CHORES = id .. '${CHORES}', C .. ':chores'
    local LEASE, HOLD = C .. '${CHORES}:lease', P .. 'hold:chores'
    local holder = call('GET', LEASE)
    if holder and holder ~= token then
      dueIn(member, call('PTTL', LEASE))
      return {'lost'}
    end

    local waitMs = outcome == 'failed' and tonumber(detail) or 0
    if outcome == 'limited' then call('SET', HOLD, 1, 'PX', detail) end
    if outcome == 'done' then
      if call('HGET', CHORES, name) == value then call('HDEL', CHORES, name) end
      if #ARGV > 7 then call('HDEL', C, 'holder', unpack(ARGV, 8)) end
      if detail ~= '' and call('EXISTS', C) == 1 then
        call('RPUSH', C .. ':outbox', detail)
        dueIn(id, 0)
      end
    end

    -- The status goes first, and has a rate limit of its own.
    local isStatus = call('HEXISTS', CHORES, 'working') == 1
    name = isStatus and 'working' or outcome ~= 'paused' and call('HKEYS', CHORES)[1]
    waitMs = name and not isStatus and math.max(waitMs, call('PTTL', HOLD)) or 0
    if not name or waitMs > 0 then
      call('DEL', LEASE)
      if name then dueIn(member, waitMs) else call('ZREM', DUE, member) end
      return {'rest', waitMs}
    end

    call('SET', LEASE, token, 'PX', leaseMs)
    dueIn(member, tonumber(leaseMs))
    value = call('HGET', CHORES, name)
    local pages, posted = {}, call('HGET', C, '${POSTED_FIELD}' .. (isStatus and keyIn(value) or name))
    while posted do
      pages[#pages + 1] = posted
      posted = call('HGET', C, '${POSTED_FIELD}' .. name .. '~' .. #pages)
    end
    return {'chore', name, value, pages, call('HMGET', C, 'channel', 'thread')}`,
};
