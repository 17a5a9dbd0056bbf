-- Deletes an account. Its ledger entries stay, under an id that no longer has a name.

local user = key('user', args.user)
if redis.call('HGET', user, 'deleted') then
  return
end

redis.call('ZREM', key('directory'), directory_entry(args.user))
leave_boards(args.user, args.week)
for _, pair in ipairs(redis.call('HVALS', key('friends', args.user))) do
  remove_friendship(read_friendship(pair))
end
redis.call('DEL', key('open', args.user))
redis.call('HDEL', user, 'name', 'display_name', 'folded', 'password', 'host', 'streak', 'streak_date')
redis.call('HSET', user, 'deleted', 'true')
redis.call('HINCRBY', user, 'generation', 1)
