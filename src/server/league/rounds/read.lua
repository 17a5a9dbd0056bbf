-- Returns a round, the time, and the entry of `args.entrant` if that is given; or nil if there is no such round.

local stored = redis.call('HGET', ROUNDS, args.id)
if not stored then
  return nil
end
return { stored, now(), args.entrant and enter_round(args.id, args.entrant) or false }
