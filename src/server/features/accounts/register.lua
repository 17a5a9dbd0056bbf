-- Creates an account, if nobody has ever had its name.

if name_is_taken(args.name, args.user) then
  return refuse('name_taken')
end
redis.call('HSET', key(USER, args.user), 'password', args.password)
set_name(args.user, args.name)
update_boards(args.user)
if args.card then
  redis.call('HSET', key(USER, args.user), 'card', args.card)
end
if args.attempt then
  redis.call('SET', key(REGISTRATION, args.user, args.attempt), 1, 'EX', 24 * 3600)
end
announce('players')
