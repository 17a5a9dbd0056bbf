-- Takes an account that is being deleted off the dailies' tables.

for _, puzzle in ipairs(redis.call('HKEYS', key(PLAYS, args.user))) do
  local date = puzzle:match('^daily%-%a+%-(.+)')
  if date then
    redis.call('ZREM', key(DAILY_TIMES, puzzle), args.user)
    redis.call('HDEL', key(DAILY_FINISHERS, date), args.user)
  end
end
