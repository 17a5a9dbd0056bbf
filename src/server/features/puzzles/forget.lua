-- Takes an account that is being deleted off the dailies' tables.

for _, puzzle in ipairs(redis.call('HKEYS', key(PLAYS, args.user))) do
  if puzzle:find('^daily%-') then
    redis.call('ZREM', key(DAILY_TIMES, puzzle), args.user)
  end
end
