-- Closes the league for a restore, if it has no players or a restore has closed it already.

local league = key('league')
if redis.call('EXISTS', key('names'), key('ledger')) > 0 and not redis.call('HGET', league, 'restoring') then
  return 0
end
local id, format = unpack(redis.call('HMGET', league, 'id', 'format'))
redis.call('DEL', league)
redis.call('HSET', league, 'id', id, 'format', format, 'restoring', 'true')
return 1
