import { recordSchema } from '../../../../schemas/stored.js';
import { BASE } from './base.js';

const RECORD_FIELDS = Object.keys(recordSchema.shape)
  .map((field) => `'${field}'`)
  .join();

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
    local backoffMs = math.max(call('PTTL', C .. ':hold'), call('PTTL', P .. 'hold:' .. place()))
    if backoffMs > 0 then return release(backoffMs) end
  end

  keepLease()
  local attempted = effect and 1 - call('HSETNX', C, 'attempting', 1) or 0
  local fields = call('HMGET', C, 'revision', 'progress', 'thread')
  return {effect and 'send' or 'step', item, fields[1], fields[2] or '{}', fields[3] or '',
    call('HINCRBY', C, 'tries', 1), attempted, call('LLEN', INBOX)}
end
`;

/** Finding, taking and keeping a conversation's lease, and what only its holder may do. */
export const TURN_SCRIPTS = {
  due: `${BASE}
    return call('ZRANGEBYSCORE', DUE, '-inf', now, 'LIMIT', 0, ARGV[2])`,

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

  // For either lease: ARGV[4] is empty or the chores' suffix.
  renew: `${BASE}
    local lease = C .. ARGV[4] .. ':lease'
    if call('GET', lease) ~= ARGV[2] then return 0 end
    dueIn(id .. ARGV[4], tonumber(ARGV[3]))
    return call('PEXPIRE', lease, ARGV[3])`,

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
};
