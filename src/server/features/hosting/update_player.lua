-- Changes a player's name, its lock, their ban, their role or whether they are ranked, unless that would undo a
-- change made after `args.version`. Returns the count of all such changes in the league.

local id, user = args.user, key(USER, args.user)
local name, display_name, banned = unpack(redis.call('HMGET', user, 'name', 'display_name', 'banned'))
if not name then
  return refuse('not_found')
end
local renames = args.name and (args.name.text ~= name or args.name.text ~= display_name)
local ban_changes = args.banned ~= nil and args.banned ~= (banned == 'true')
local role_changes = args.host ~= nil and args.host ~= (redis.call('HEXISTS', HOSTS, id) == 1)
local lock_changes = args.name_locked ~= nil and args.name_locked ~= (redis.call('HEXISTS', user, 'name_locked') == 1)
local ranking_changes = args.ranked ~= nil and args.ranked ~= (redis.call('HEXISTS', user, 'unranked') == 0)
if not (renames or ban_changes or role_changes or lock_changes or ranking_changes) then
  return number(LEAGUE, 'moderation')
end
if args.version and args.version ~= number(user, 'version') then
  return refuse('stale')
end
if renames and name_is_taken(args.name, id) then
  return refuse('name_taken')
end
if (args.banned or args.host == false) and is_last_host(id) then
  return refuse('last_host')
end
local will_host = args.host or (args.host == nil and redis.call('HEXISTS', HOSTS, id) == 1)
if args.ranked == false and not will_host then
  return refuse('invalid_value')
end

if ranking_changes and args.ranked then
  redis.call('HDEL', user, 'unranked')
elseif ranking_changes then
  redis.call('HSET', user, 'unranked', 'true')
end
if role_changes then
  set_host(id, args.host)
end
if lock_changes and args.name_locked then
  redis.call('HSET', user, 'name_locked', 'true')
elseif lock_changes then
  redis.call('HDEL', user, 'name_locked')
end
if renames then
  set_name(id, args.name)
end
if ban_changes and args.banned then
  redis.call('HSET', user, 'banned', 'true')
  -- Every request checks the generation, so this signs them out on every instance at once.
  redis.call('HINCRBY', user, 'generation', 1)
  announce('session', id)
elseif ban_changes then
  redis.call('HDEL', user, 'banned')
end
if ban_changes or role_changes or ranking_changes then
  update_boards(id)
end
announce_player(id)
redis.call('HINCRBY', user, 'version', 1)
return redis.call('HINCRBY', LEAGUE, 'moderation', 1)
