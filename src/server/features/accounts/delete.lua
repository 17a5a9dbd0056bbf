-- Deletes an account, after the features' own steps. Its ledger entries stay, under an id that no longer
-- has a name.

local user = key(USER, args.user)
if redis.call('HGET', user, 'deleted') then
  return
end

redis.call('ZREM', DIRECTORY, directory_entry(args.user))
redis.call('UNLINK', unpack(args.own_keys))
redis.call('HDEL', user, 'name', 'display_name', 'folded', 'password', 'card', 'seen', 'streak', 'streak_date')
set_searchable(args.user, 'name', nil)
set_searchable(args.user, 'display_name', nil)
set_host(args.user, false)
redis.call('HSET', user, 'deleted', 'true')
redis.call('HINCRBY', user, 'generation', 1)
update_boards(args.user)
announce('session', args.user)
announce('players')
