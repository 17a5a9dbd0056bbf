-- Creates, replaces or deletes a round, unless it has changed or the deadline has passed since it was read.
-- Returns whether it is now `args.new`.

local stored = redis.call('HGET', ROUNDS, args.id) or ''
if stored == args.new then
  return 1
elseif stored ~= args.old or (args.deadline and now() >= args.deadline) then
  return 0
end

if args.new == '' then
  redis.call('HDEL', ROUNDS, args.id)
  redis.call('ZREM', ROUNDS_BY_END, args.id)
  redis.call('ZREM', UNSETTLED_ROUNDS, args.id)
  redis.call('UNLINK', key(ROUND_ENTRIES, args.id))
else
  local ends = cjson.decode(args.new).ends
  redis.call('HSET', ROUNDS, args.id, args.new)
  redis.call('ZADD', ROUNDS_BY_END, ends, args.id)
  redis.call('ZADD', UNSETTLED_ROUNDS, ends, args.id)
end
announce('rounds')
return 1
