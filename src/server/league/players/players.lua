-- The only code that writes a player's name, role or streak, and the indexes of those.

local function directory_entry(id)
  return redis.call('HGET', key(USER, id), 'folded') .. '\0' .. id
end

-- Whether another player has, or once had, this name or one that reads the same.
local function name_is_taken(name, id)
  local owner = redis.call('HGET', NAMES, name.digest)
  if owner then
    return owner ~= id
  end
  for _, reading in ipairs(name.readings) do
    for _, member in ipairs(redis.call('ZRANGEBYLEX', LOOKALIKES, '[' .. reading .. ':', '(' .. reading .. ';')) do
      if member ~= reading .. ':' .. id then
        return true
      end
    end
  end
  return false
end

-- The members of SEARCH for one of a player's two names: its text from each word on.
local function search_entries(id, which)
  local entries, text = {}, redis.call('HGET', key(USER, id), 'search:' .. which)
  while text do
    table.insert(entries, text .. '\0' .. id .. '\0' .. which)
    text = text:match('^[^ ]* (.*)$')
  end
  return entries
end

-- Sets how a search finds a player by their `name` or `display_name`. Without `text`, it no longer does.
local function set_searchable(id, which, text)
  for _, entry in ipairs(search_entries(id, which)) do
    redis.call('ZREM', SEARCH, entry)
  end
  if not text then
    redis.call('HDEL', key(USER, id), 'search:' .. which)
    return
  end
  redis.call('HSET', key(USER, id), 'search:' .. which, text)
  for _, entry in ipairs(search_entries(id, which)) do
    redis.call('ZADD', SEARCH, 0, entry)
  end
end

local function set_display_name(id, name)
  redis.call('HSET', key(USER, id), 'display_name', name.text)
  set_searchable(id, 'display_name', name.searchable)
end

-- Gives a player a name. The names that they had stay theirs.
local function set_name(id, name)
  local user = key(USER, id)
  if redis.call('HEXISTS', user, 'folded') == 1 then
    redis.call('ZREM', DIRECTORY, directory_entry(id))
  end
  redis.call('HSET', user, 'name', name.text, 'folded', name.folded)
  set_searchable(id, 'name', name.searchable)
  set_display_name(id, name)
  redis.call('ZADD', DIRECTORY, 0, directory_entry(id))

  redis.call('HSET', user, 'had:' .. name.digest, 'true')
  redis.call('HSET', NAMES, name.digest, id)
  for _, reading in ipairs(name.readings) do
    redis.call('HSET', user, 'read-as:' .. reading, 'true')
    redis.call('ZADD', LOOKALIKES, 0, reading .. ':' .. id)
  end
end

local function set_host(id, is_host)
  if is_host then
    redis.call('HSET', key(USER, id), 'host', 'true')
    redis.call('HSET', HOSTS, id, 'true')
  else
    redis.call('HDEL', key(USER, id), 'host', 'unranked')
    redis.call('HDEL', HOSTS, id)
  end
end

-- Whether a player is a host, and no other host could sign in.
local function is_last_host(id)
  for _, host in ipairs(redis.call('HKEYS', HOSTS)) do
    if host ~= id and not redis.call('HGET', key(USER, host), 'banned') then
      return false
    end
  end
  return redis.call('HEXISTS', HOSTS, id) == 1
end

-- Changes a streak, unless another solve has changed it since it was read.
local function change_streak(id, change)
  local user = key(USER, id)
  if change.from ~= change.to and (redis.call('HGET', user, 'streak_date') or '') == change.from then
    redis.call('HSET', user, 'streak', change.days, 'streak_date', change.to)
  end
end
