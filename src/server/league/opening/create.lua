-- Creates the league, unless another instance just has.

if redis.call('EXISTS', LEAGUE) == 0 then
  redis.call('HSET', LEAGUE,
    'format', args.format,
    'id', args.id,
    'epoch', args.epoch,
    'name', 'SolveOnce',
    'time_zone', args.time_zone,
    'join_code', args.join_code,
    'gifts', 'true',
    'practice_cap', 300)
end
