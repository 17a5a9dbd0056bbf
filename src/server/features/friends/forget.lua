-- Ends the friendships and requests of an account that is being deleted.

for _, pair in ipairs(redis.call('HVALS', key(FRIENDS_OF, args.user))) do
  remove_friendship(read_friendship(pair))
end
