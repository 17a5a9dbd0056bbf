-- Makes a new puzzle the player's open one of its kind and difficulty, unless another request was quicker.
-- Returns the id of the open puzzle.

local plays, open = key(PLAYS, args.user), key(OPEN, args.user)
if redis.call('HEXISTS', plays, args.id) == 1 then
  return args.id
end
if redis.call('HSETNX', open, args.slot, args.id) == 1 then
  redis.call('HSET', plays, args.id, args.record)
  announce('puzzles', args.user)
end
return redis.call('HGET', open, args.slot)
