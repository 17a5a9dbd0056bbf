-- The indexes of players. All of them follow from the `user` hashes.

local function directory_entry(id)
  return redis.call('HGET', key('user', id), 'folded') .. '\0' .. id
end

local function name_is_taken(digest, id)
  local owner = redis.call('HGET', key('names'), digest)
  return owner and owner ~= id
end

-- Gives a player a name. The names that they had stay theirs.
local function set_name(id, name, folded, digest)
  local user = key('user', id)
  if redis.call('HEXISTS', user, 'folded') == 1 then
    redis.call('ZREM', key('directory'), directory_entry(id))
  end
  redis.call('HSET', user, 'name', name, 'display_name', name, 'folded', folded, 'had:' .. digest, 'true')
  redis.call('HSET', key('names'), digest, id)
  redis.call('ZADD', key('directory'), 0, directory_entry(id))
end

local function leave_boards(id, week)
  redis.call('ZREM', key('board', 'all'), id)
  redis.call('ZREM', key('board', week), id)
end

