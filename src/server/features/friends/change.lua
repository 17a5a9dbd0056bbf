-- Accepts, declines, cancels or removes the player's friendship `args.id`.

local friendship = read_friendship(redis.call('HGET', key(FRIENDS_OF, args.user), args.id))

if args.action == 'accept' then
  if not friendship or friendship.to ~= args.user then
    return refuse('not_found')
  end
  if not friendship.accepted then
    friendship.accepted = true
    write_friendship(friendship)
  end
elseif friendship then -- If it is gone already, the player has what they asked for.
  if friendship.accepted and args.action ~= 'remove' then
    return refuse('already_friends')
  end
  remove_friendship(friendship)
end
