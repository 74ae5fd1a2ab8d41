import { CHORES, POSTED_FIELD } from '../../../adapters/redis/keys.js';
import { BASE } from './base.js';

/** Clearing away what was set aside, or a whole conversation. */
export const CLEARING_SCRIPTS = {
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
};
