-- Grants the prizes of a frozen round, unless another request has done so since it was read.

if redis.call('HGET', ROUNDS, args.id) ~= args.old then
  return
end
redis.call('HSET', ROUNDS, args.id, args.new)
redis.call('ZREM', UNSETTLED_ROUNDS, args.id)
for _, prize in ipairs(args.prizes) do
  if not redis.call('HGET', key(USER, prize.user), 'deleted') then
    grant(prize)
  end
end
announce('rounds')
