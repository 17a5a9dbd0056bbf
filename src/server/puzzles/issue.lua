-- Makes a puzzle the player's open one of its sort, unless another request was quicker.
-- Returns the id of the open puzzle.

local open = key('open', args.user)
if redis.call('HSETNX', open, args.sort, args.id) == 1 then
  redis.call('HSET', key('puzzles'), args.id, args.puzzle)
end
return redis.call('HGET', open, args.sort)
