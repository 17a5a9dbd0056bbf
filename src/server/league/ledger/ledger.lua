-- The only code that appends to the ledger. It keeps the indexes that follow from it up to date.

-- The entry that a cause has made, if it has.
local function entry_for(user, cause)
  local sequence = redis.call('HGET', key(CAUSES, user), cause)
  return sequence and redis.call('XRANGE', LEDGER, '0-' .. sequence, '0-' .. sequence)[1]
end

-- The digest of the request that made such an entry. `StoredEntry` in entry.rs gives its place.
local function request_of(entry)
  local fields = entry[2]
  return cjson.decode(fields[2])[8]
end

-- A history is searched by time, so its times must never fall. Earlier entries can have later times only if
-- the clock was ahead when they were made. They cannot be from later than this one, so they are filed with it.
local function add_to_history(history, second, sequence)
  for position = redis.call('RPUSH', history, second .. ':' .. sequence) - 2, 0, -1 do
    local earlier_second, earlier_sequence = redis.call('LINDEX', history, position):match('(%d+):(%d+)')
    if tonumber(earlier_second) <= second then
      break
    end
    redis.call('LSET', history, position, second .. ':' .. earlier_sequence)
  end
end

-- Brings every index up to date with the entry that `draft` has become.
local function index_entry(draft, sequence, at)
  local user, second = draft.user, math.floor(at / 1000)
  redis.call('HINCRBY', key(ACCOUNT, user), 'balance', draft.balance_change)
  redis.call('HSET', key(CAUSES, draft.cause_owner), draft.cause, sequence)
  add_to_history(key(HISTORY, user, 'all'), second, sequence)
  add_to_history(key(HISTORY, user, draft.kind), second, sequence)
  if #draft.periods > 0 then
    redis.call('ZINCRBY', key(DAYS, user), draft.points, draft.date)
    add_to_scores(user, draft.periods, draft.points)
  end
  if draft.kind == 'reward' then
    redis.call('HDEL', key(REWARDS, user), draft.cause)
    redis.call('ZREM', key(UNCLAIMED, user), draft.cause)
  end
end

-- Appends a draft and returns its entry. The caller has checked that it may.
local function post(draft)
  local sequence, at = redis.call('XLEN', LEDGER) + 1, now()
  local balance = number(key(ACCOUNT, draft.user), 'balance') + draft.balance_change
  local stored = cjson.encode({
    draft.id, draft.user, draft.kind, draft.points, draft.date, draft.cause, draft.reason, draft.request, at, balance,
  })
  local id = redis.call('XADD', LEDGER, '0-' .. sequence, 'entry', stored)
  -- The season is decided here, so that nothing is added to one that has just ended.
  if #draft.periods > 0 then
    draft.periods[#draft.periods + 1] = season_for(draft.backdated_to)
  end
  index_entry(draft, sequence, at)
  announce_player(draft.user)
  return { id, { 'entry', stored } }
end
