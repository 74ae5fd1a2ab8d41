/** In a conversation's `heard` hash, beside a `<channel>:<ts>` for each message: the last gap that it was read for. */
export const CAUGHT_UP = 'caughtUp';
/** The `ts` of the message that opened the conversation, or empty. Those from before `heard` was kept have no such field. */
export const OPENED_BY = 'openedBy';
/** A message's value is the time of its last edit, 0, or this. */
export const DELETED = 'deleted';
/** Follows a conversation's id in the answer to an event that has to wait for the catch-up. */
export const HELD = '!';
/** Less its time of arrival, the rank of a conversation in which someone is waiting. Any other's is a time. */
export const URGENT = 8e12;

/** The catch-up's part in storing an event. It is in the same script, so it costs a turn no trip to Redis. */
export const INTAKE = `
local GAP = P .. 'catchup:gap'
local BY_PEOPLE = {reply = true, edited = true, deleted = true, click = true}

-- False for an edit or deletion that is older than what is known of its message.
local function hear(heard, dedupeKey)
  local kind, team, channel, ts, rest = string.match(dedupeKey, '^(%a+):(%w+):(%w+):([%d.]+)(.*)')
  if not kind then return true end
  local field = channel .. ':' .. ts
  if kind == 'message' then
    call('HSETNX', heard, field, 0)
    -- A direct message could have gone to any conversation.
    if string.sub(channel, 1, 1) == 'D' then call('SADD', P .. 'heard:' .. team .. ':' .. channel, ts) end
    return true
  end
  local known = call('HGET', heard, field)
  local version = kind == 'delete' and '${DELETED}' or string.match(rest, '^@([%d.]+)')
  if not known or not version then return true end
  if known == '${DELETED}' or (kind == 'edit' and tonumber(version) < tonumber(known)) then return false end
  call('HSET', heard, field, version)
  return true
end

local function beginHearing(dedupeKey)
  call('HSET', C .. ':heard', '${OPENED_BY}', string.match(dedupeKey, '^message:.*:([%d.]+)$') or '',
    '${CAUGHT_UP}', call('GET', GAP) or '')
end

local function stopWatching()
  call('ZREM', P .. 'catchup:active', id)
  call('ZREM', P .. 'catchup:behind', id)
  call('HDEL', P .. 'stalled', id)
end

-- Keeps what people do from overtaking what they did during a gap.
local function holdBack(target, event)
  local kind = string.match(event, '^{"type":"([%a_]+)"')
  -- An erasure must come after the words that it is to erase.
  if kind == 'erase' then return call('RPUSHX', P .. 'c:' .. target .. ':held', event) > 0 end
  if not BY_PEOPLE[kind] and kind ~= 'start' then return false end
  call('ZADD', P .. 'catchup:active', now, target)
  local gap = kind ~= 'start' and call('GET', GAP)
  if not gap or gap == call('HGET', P .. 'c:' .. target .. ':heard', '${CAUGHT_UP}') then return false end
  call('RPUSH', P .. 'c:' .. target .. ':held', event)
  call('ZADD', P .. 'catchup:behind', 'GT', ${URGENT} - now, target)
  return true
end
`;
