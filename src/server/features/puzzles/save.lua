-- Replaces a play record, unless another request has changed it since it was read. Returns whether it is
-- now `args.new`.

local plays = key(PLAYS, args.user)
local stored = redis.call('HGET', plays, args.puzzle) or ''
if stored == args.new then
  return 1
elseif stored ~= args.old then
  return 0
end

-- If the round has ended since it was read, the answer is taken again, as a late one.
local payout, tallies = args.payout, key(TALLIES, args.user)
if payout and payout.counted and is_round_over(payout.counted.round) then
  return 0
end
-- The same goes if another solve has used some of the cap on practice.
if payout and payout.practice and (redis.call('HGET', tallies, 'practice') or '') ~= payout.practice.old then
  return 0
end

-- A player has one open puzzle of each kind and difficulty. Closing it makes room for the next.
local open = key(OPEN, args.user)
local open_puzzle = redis.call('HGET', open, args.slot)
if args.is_open and open_puzzle ~= args.puzzle then
  if open_puzzle then
    return refuse('stale')
  end
  redis.call('HSET', open, args.slot, args.puzzle)
elseif not args.is_open and open_puzzle == args.puzzle then
  redis.call('HDEL', open, args.slot)
end

redis.call('HSET', plays, args.puzzle, args.new)
announce('puzzles', args.user)

if args.unfinished_version then
  redis.call('ZADD', key(UNFINISHED, args.user), args.unfinished_version, args.puzzle)
else
  redis.call('ZREM', key(UNFINISHED, args.user), args.puzzle)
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

if args.hinted then
  redis.call('HINCRBY', key(HINTED, args.user), args.hinted, 1)
end
if not payout then
  return 1
end

grant(payout.reward)
if payout.paid_at_once then
  pay(payout.paid_at_once)
end
change_streak(args.user, payout.streak)
count_for_profile(args.user, args.slot, payout.seconds)
if payout.practice then
  redis.call('HSET', tallies, 'practice', payout.practice.new)
end
if payout.daily_time then
  redis.call('ZADD', key(DAILY_TIMES, args.puzzle), payout.daily_time, args.user)
  redis.call('HSET', key(DAILY_FINISHERS, payout.daily_date), args.user, 'true')
  announce('players')
end
if payout.counted then
  count_solve(args.user, payout.counted)
end
return 1
