-- Creates an account, if nobody has ever had its name.

if name_is_taken(args.digest, args.user) then
  return refuse('name_taken')
end
redis.call('HSET', key('user', args.user), 'password', args.password)
set_name(args.user, args.name, args.folded, args.digest)
redis.call('ZADD', key('board', 'all'), 'NX', 0, args.user)
