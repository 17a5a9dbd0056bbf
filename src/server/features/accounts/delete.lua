-- Deletes an account, after the features' own steps. Its ledger entries stay, under an id that no longer
-- has a name.

local user = key(USER, args.user)
if redis.call('HGET', user, 'deleted') then
  return
end

redis.call('ZREM', DIRECTORY, directory_entry(args.user))
redis.call('UNLINK', unpack(args.own_keys))
redis.call('HDEL', user, 'name', 'display_name', 'folded', 'password', 'host', 'streak', 'streak_date')
redis.call('HSET', user, 'deleted', 'true')
redis.call('HINCRBY', user, 'generation', 1)
update_boards(args.user)
announce('session', args.user)
announce('players')
