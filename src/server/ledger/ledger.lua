-- The only code that writes the ledger, and everything that follows from it.

-- The entry that `user`'s `cause` has made, if it has.
local function entry_for(user, cause)
  local id = redis.call('HGET', key('causes', user), cause)
  return id and redis.call('XRANGE', key('ledger'), id, id)[1]
end

local function add_to_score(posting, week)
  local account = key('account', posting.user)
  local score = redis.call('HINCRBY', account, 'score', posting.points)
  local week_score = redis.call('HINCRBY', account, 'week:' .. week, posting.points)
  redis.call('HINCRBY', account, 'day:' .. posting.date, posting.points)
  -- Banned and deleted players are on no board.
  if redis.call('ZSCORE', key('board', 'all'), posting.user) then
    redis.call('ZADD', key('board', 'all'), score, posting.user)
    redis.call('ZADD', key('board', week), week_score, posting.user)
  end
end

-- Appends a draft and returns its entry. The caller has checked that it may.
local function post(draft)
  local posting, user = draft.posting, draft.posting.user
  -- The instances' clocks differ, but the ledger's never runs backwards.
  local at = math.max(draft.at, tonumber(redis.call('GET', key('clock'))) or 0)
  local sequence = redis.call('XLEN', key('ledger')) + 1
  local id = string.format('%d-%d', at, sequence)
  local balance = number(key('account', user), 'balance') + posting.points
  local fields = { 'posting', cjson.encode(posting), 'balance', balance }

  redis.call('XADD', key('ledger'), id, unpack(fields))
  redis.call('SET', key('clock'), at)
  redis.call('HSET', key('account', user), 'balance', balance)
  -- A correction is filed under its host, whose key is its cause whichever player it is for.
  redis.call('HSET', key('causes', posting.kind == 'correction' and posting.other or user), posting.cause, id)
  local place = string.format('%013d-%012d', at, sequence)
  redis.call('ZADD', key('history', user, 'all'), 0, place)
  redis.call('ZADD', key('history', user, posting.kind), 0, place)
  if posting.kind == 'reward' then
    redis.call('ZREM', key('unclaimed', user), posting.cause)
  end
  if draft.week then
    add_to_score(posting, draft.week)
  end
  return { id, fields }
end

