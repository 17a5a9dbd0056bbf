-- Sets a display name, unless that would undo a change made after `args.version`. Returns the version.

local user = key(USER, args.user)
local version = number(user, 'version')
if redis.call('HGET', user, 'deleted') then
  return refuse('not_found')
end
if redis.call('HGET', user, 'display_name') == args.display_name then
  return version
end
if args.version and args.version ~= version then
  return refuse('stale')
end

redis.call('HSET', user, 'display_name', args.display_name)
announce_player(args.user)
return redis.call('HINCRBY', user, 'version', 1)
