-- Returns all that follows from the ledger for one player, and the ledger's length at that moment.

local histories = {}
for index, kind in ipairs(args.kinds) do
  histories[index] = redis.call('LRANGE', key(HISTORY, args.user, kind), 0, -1)
end

local standings = {}
for _, period in ipairs(args.periods) do
  local score = redis.call('ZSCORE', key(BOARD, period), args.user)
  if score then
    table.insert(standings, period)
    table.insert(standings, score)
  end
end

return {
  redis.call('XLEN', LEDGER),
  is_ranked(args.user) and 1 or 0,
  redis.call('HGET', key(USER, args.user), 'name'),
  redis.call('HGETALL', key(ACCOUNT, args.user)),
  standings,
  histories,
  redis.call('HGETALL', key(CAUSES, args.user)),
  redis.call('HKEYS', key(REWARDS, args.user)),
}
