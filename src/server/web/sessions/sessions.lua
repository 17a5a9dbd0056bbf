-- Notes that a player is active now.
local function note_seen(user)
  redis.call('HSET', key(USER, user), 'seen', now())
end

-- The player of a session and its idle time in seconds, unless it has expired, or a ban, a new password or a
-- restore has ended it.
local function player_of(session)
  local user, generation, epoch, idle_secs =
    unpack(redis.call('HMGET', key(SESSION, session), 'user', 'generation', 'epoch', 'idle_secs'))
  if user
    and epoch == redis.call('HGET', LEAGUE, 'epoch')
    and tonumber(generation) == number(key(USER, user), 'generation')
  then
    return user, tonumber(idle_secs)
  end
end
