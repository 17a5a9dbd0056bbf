-- Replaces a play record, unless another request has changed it since it was read. Returns whether it is
-- now `args.new`.

local plays = key(PLAYS, args.user)
local stored = redis.call('HGET', plays, args.puzzle) or ''
if stored == args.new then
  return 1
elseif stored ~= args.old then
  return 0
end
redis.call('HSET', plays, args.puzzle, args.new)

-- Closing a puzzle makes room for the next of its kind and difficulty.
local open = key(OPEN, args.user)
if not args.is_open and redis.call('HGET', open, args.slot) == args.puzzle then
  redis.call('HDEL', open, args.slot)
end

local skipped = key(SKIPPED, args.user)
if args.skipped then
  redis.call('ZADD', skipped, args.skipped, args.puzzle)
  for _, old in ipairs(redis.call('ZRANGE', skipped, args.skips_kept, args.skips_kept + 99, 'REV')) do
    redis.call('HDEL', plays, old)
    redis.call('ZREM', skipped, old)
  end
else
  redis.call('ZREM', skipped, args.puzzle)
end

if args.payout then
  grant(args.payout.reward)
  change_streak(args.user, args.payout.streak)
end
return 1
