-- Sets a password and starts a new generation, which ends every reset link and every session but
-- `args.spare`. That session is marked, so that a repeat of its request can be recognised.

local user = key(USER, args.user)
-- The hash is salted, so only this same call can have stored it.
if redis.call('HGET', user, 'password') == args.password then
  return
end
if number(user, 'generation') ~= args.generation then
  return refuse(args.refusal)
end

redis.call('HSET', user, 'password', args.password, 'generation', args.generation + 1)
redis.call('HDEL', user, 'card')
if args.spare and redis.call('EXISTS', key(SESSION, args.spare)) == 1 then
  redis.call('HSET', key(SESSION, args.spare), 'generation', args.generation + 1, 'set_password', 'true')
end
announce('session', args.user)
