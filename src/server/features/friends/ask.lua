-- Sends a friend request, or accepts the one that crosses it.
-- Returns the friendship and the version of the sender's friends.

local friendship = read_friendship(pair_of(args.user, args.other))
if not friendship then
  for _, user in ipairs({ args.user, args.other }) do
    if redis.call('HLEN', key(FRIENDS_OF, user)) >= args.limit then
      return refuse('too_many_friends')
    end
  end
  friendship = { id = args.id, from = args.user, to = args.other, accepted = false }
  write_friendship(friendship)
elseif friendship.to == args.user and not friendship.accepted then
  friendship.accepted = true
  write_friendship(friendship)
end
return { cjson.encode(friendship), number(key(USER, args.user), 'friends_version') }
