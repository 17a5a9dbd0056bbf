-- Sets a display name, unless that would undo a change made after `args.version`. Returns the version.

local user = key(USER, args.user)
local version = number(user, 'version')
if redis.call('HGET', user, 'deleted') then
  return refuse('not_found')
end
if redis.call('HGET', user, 'display_name') == args.display_name.text then
  return version
end
if args.version and args.version ~= version then
  return refuse('stale')
end

-- Only a host can take a name from a player, so one that they once had was taken for a reason.
local is_former_name = redis.call('HEXISTS', user, 'had:' .. args.display_name.digest) == 1
  and redis.call('HGET', user, 'folded') ~= args.display_name.folded
local is_locked = redis.call('HGET', user, 'name_locked') or redis.call('HGET', LEAGUE, 'names_locked') == 'true'
if (is_former_name or is_locked) and redis.call('HEXISTS', HOSTS, args.user) == 0 then
  return refuse('name_locked')
end

set_display_name(args.user, args.display_name)
announce_player(args.user)
return redis.call('HINCRBY', user, 'version', 1)
