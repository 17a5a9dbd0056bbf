-- Renames, bans or readmits a player, unless that would undo a change made after `args.version`.
-- Returns the count of all such changes in the league.

local id, user = args.user, key('user', args.user)
local name, display_name, banned = unpack(redis.call('HMGET', user, 'name', 'display_name', 'banned'))
if not name then
  return refuse('not_found')
end
local renames = args.name and (args.name ~= name or args.name ~= display_name)
local turns = args.banned ~= nil and args.banned ~= (banned == 'true')
if not renames and not turns then
  return number(key('league'), 'moderation')
end
if args.version and args.version ~= number(user, 'version') then
  return refuse('stale')
end
if renames and name_is_taken(args.digest, id) then
  return refuse('name_taken')
end

if renames then
  set_name(id, args.name, args.folded, args.digest)
end
if turns and args.banned then
  redis.call('HSET', user, 'banned', 'true')
  -- Every request checks the generation, so this signs them out on every instance at once.
  redis.call('HINCRBY', user, 'generation', 1)
  leave_boards(id, args.week)
elseif turns then
  redis.call('HDEL', user, 'banned')
  redis.call('ZADD', key('board', 'all'), number(key('account', id), 'score'), id)
  local week_score = redis.call('HGET', key('account', id), 'week:' .. args.week)
  if week_score then
    redis.call('ZADD', key('board', args.week), week_score, id)
  end
end
redis.call('HINCRBY', user, 'version', 1)
return redis.call('HINCRBY', key('league'), 'moderation', 1)
