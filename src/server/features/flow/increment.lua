-- Adds to a player's counter, and returns it. `run` is new each time that the handler runs, so it
-- stops no duplicate request: only this script, sent twice over a broken connection.

local counter, increments = key(COUNTER, args.user), key(INCREMENTS, args.user)
if redis.call('SET', key(COUNTED, args.run), 1, 'NX', 'EX', 10) then
  redis.call('INCRBY', counter, args.by)
  redis.call('EXPIRE', counter, args.secs)
  redis.call('LPUSH', increments, args.tag .. ':' .. args.by)
  redis.call('LTRIM', increments, 0, args.kept - 1)
  redis.call('EXPIRE', increments, args.secs)
  announce('counter', args.user)
end
return tonumber(redis.call('GET', counter))
