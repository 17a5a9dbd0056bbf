-- Returns the ledger's length, and all that follows from the ledger at that moment for each of `args.users`.
-- That is JSON, since one long reply is read several times faster than thousands of short ones.

-- Turns a list of names and numbers into a table.
local function figures(list)
  local by_name = {}
  for index = 1, #list, 2 do
    by_name[list[index]] = tonumber(list[index + 1])
  end
  return by_name
end

local players = {}
for index, user in ipairs(args.users) do
  local histories = {}
  for _, name in ipairs(args.histories) do
    histories[name] = table.concat(redis.call('LRANGE', key(HISTORY, user, name), 0, -1), ' ')
  end
  players[index] = {
    name = redis.call('HGET', key(USER, user), 'name') or nil,
    is_ranked = is_ranked(user) == true,
    is_listed_as_unranked = redis.call('HEXISTS', UNRANKED, user) == 1,
    account = figures(redis.call('HGETALL', key(ACCOUNT, user))),
    days = figures(redis.call('ZRANGE', key(DAYS, user), 0, -1, 'WITHSCORES')),
    standings = {},
    histories = histories,
    causes = figures(redis.call('HGETALL', key(CAUSES, user))),
    unclaimed = table.concat(redis.call('HKEYS', key(REWARDS, user)), ' '),
  }
end

for _, period in ipairs(args.periods) do
  for index, score in ipairs(redis.call('ZMSCORE', key(BOARD, period), unpack(args.users))) do
    players[index].standings[period] = score and tonumber(score) or nil
  end
end

return { redis.call('XLEN', LEDGER), cjson.encode(players) }
