-- Ends a session, and with it its event streams.

local user = player_of(args.session)
redis.call('DEL', key(SESSION, args.session))
if user then
  announce('session', user)
end
