-- Counts a solve of one kind and difficulty, with its time if that is known.
local function count_for_profile(user, slot, seconds)
  local tallies = key(TALLIES, user)
  redis.call('HINCRBY', tallies, 'solves:' .. slot, 1)
  if not seconds then
    return
  end
  local best = tonumber(redis.call('HGET', tallies, 'best:' .. slot))
  redis.call('HSET', tallies, 'best:' .. slot, math.min(seconds, best or seconds))

  local TIMES_KEPT = 51
  local latest = cjson.decode(redis.call('HGET', tallies, 'latest:' .. slot) or '[]')
  table.insert(latest, seconds)
  if #latest > TIMES_KEPT then
    table.remove(latest, 1)
  end
  redis.call('HSET', tallies, 'latest:' .. slot, cjson.encode(latest))
end
