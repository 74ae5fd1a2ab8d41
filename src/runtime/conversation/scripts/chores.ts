import { CHORES, POSTED_FIELD } from '../../../adapters/redis/keys.js';
import { BASE } from './base.js';

/** Statuses, updates and deletions, which have a lease of their own. */
export const CHORE_SCRIPTS = {
  showWorkingAgain: `${BASE}
    showWorkingAgain()`,

  // Settles the last chore, if there was one, and hands out the next with the pages of its message.
  chore: `${BASE}
    local token, leaseMs, outcome, name, value, detail = unpack(ARGV, 2, 7)
    local member, CHORES = id .. '${CHORES}', C .. ':chores'
    local LEASE, BACKOFF = C .. '${CHORES}:lease', P .. 'hold:chores'
    local holder = call('GET', LEASE)
    if holder and holder ~= token then
      dueIn(member, call('PTTL', LEASE))
      return {'lost'}
    end

    local waitMs = outcome == 'failed' and tonumber(detail) or 0
    if outcome == 'limited' then call('SET', BACKOFF, 1, 'PX', detail) end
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
    waitMs = name and not isStatus and math.max(waitMs, call('PTTL', BACKOFF)) or 0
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
