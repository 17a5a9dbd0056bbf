-- Closes the league for a restore, if it has no players or is closed already.
-- Returns whether it is closed.

local closed = redis.call('HGET', LEAGUE, 'restoring') or redis.call('HGET', LEAGUE, 'rolled_back')
if redis.call('EXISTS', NAMES, LEDGER) > 0 and not closed then
  return 0
end
-- The id stays, since a running instance has named its cookies after it.
local id = redis.call('HGET', LEAGUE, 'id') or args.new_id
redis.call('DEL', LEAGUE)
redis.call('HSET', LEAGUE, 'id', id, 'format', args.format, 'restoring', 'true')
return 1
