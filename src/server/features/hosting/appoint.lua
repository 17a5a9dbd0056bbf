-- Makes a player a host. With `args.link`, only if that is unused and the league has had no host.

local user = key(USER, args.user)
if redis.call('HGET', user, 'host') then
  return
end
if args.link and (redis.call('HGET', LEAGUE, 'hosted') or redis.call('EXISTS', key(HOST_LINK, args.link)) == 0) then
  return refuse('link_expired')
end

set_host(args.user, true)
redis.call('HSET', LEAGUE, 'hosted', 'true')
announce_player(args.user)
