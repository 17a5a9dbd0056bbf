-- The only code that writes a round's entries.

local function read_round(id)
  local stored = redis.call('HGET', ROUNDS, id)
  return stored and cjson.decode(stored)
end

-- Whether a round's standings can still change. Every script that changes them asks this first. A settled
-- round stays over even if the clock is set back.
local function is_round_over(id)
  local round = read_round(id)
  return not round or round.frozen or now() >= round.ends
end

-- Returns a player's entry as JSON, and makes one if they have none. Seats are numbered as players arrive.
local function enter_round(id, user)
  local entries = key(ROUND_ENTRIES, id)
  local stored = redis.call('HGET', entries, user)
  if not stored then
    stored = cjson.encode({ seat = redis.call('HLEN', entries) })
    redis.call('HSET', entries, user, stored)
  end
  return stored
end

-- Applies `change` to a player's entry, and moves them in the round's order as `index_order` would.
local function change_round_entry(id, user, change)
  local entry = cjson.decode(enter_round(id, user))
  change(entry)
  redis.call('HSET', key(ROUND_ENTRIES, id), user, cjson.encode(entry))

  if entry.solves and not entry.struck and not entry.off_boards then
    local order = 0
    for _, solve in pairs(entry.solves) do
      order = order + solve.seconds - solve.points * 1e9
    end
    redis.call('ZADD', key(ROUND_ORDER, id), order, user)
  else
    redis.call('ZREM', key(ROUND_ORDER, id), user)
  end
  -- Every player's page reads the standings on hearing this. In a large round they look at intervals instead.
  if redis.call('ZCARD', key(ROUND_ORDER, id)) <= 100 then
    announce('standings')
  end
end

-- Adds a `CountedSolve` to the standings of a round that is not over. A puzzle counts once.
local function count_solve(user, counted)
  change_round_entry(counted.round, user, function(entry)
    entry.solves = entry.solves or {}
    entry.solves[counted.number] = entry.solves[counted.number] or counted.result
  end)
end
