-- Creates the league, unless another instance just has. Returns its record.

local league = key('league')
if redis.call('EXISTS', league) == 0 then
  redis.call('HSET', league,
    'format', args.format,
    'id', args.id,
    'epoch', args.epoch,
    'name', 'SolveOnce',
    'time_zone', args.time_zone,
    'gifts', 'true')
end
return redis.call('HGETALL', league)
