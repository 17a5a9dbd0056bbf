-- Strikes a player from a round that is not over, or puts them back.

local stored = redis.call('HGET', key(ROUND_ENTRIES, args.round), args.user)
local is_struck = stored and cjson.decode(stored).struck or false
if is_struck == args.struck then
  return
end
if is_round_over(args.round) then
  return refuse('round_over')
end
change_round_entry(args.round, args.user, function(entry)
  entry.struck = args.struck
end)
