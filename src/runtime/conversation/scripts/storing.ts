import { BASE } from './base.js';

/** Storing an event, or where a message was posted. Neither needs the lease. */
export const STORING_SCRIPTS = {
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
};
