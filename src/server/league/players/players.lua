-- The only code that writes a player's name or streak, and the indexes of names.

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

-- Gives a player a name. The names that they had stay theirs.
local function set_name(id, name)
  local user = key(USER, id)
  if redis.call('HEXISTS', user, 'folded') == 1 then
    redis.call('ZREM', DIRECTORY, directory_entry(id))
  end
  redis.call('HSET', user, 'name', name.text, 'display_name', name.text, 'folded', name.folded)
  redis.call('ZADD', DIRECTORY, 0, directory_entry(id))

  redis.call('HSET', user, 'had:' .. name.digest, 'true')
  redis.call('HSET', NAMES, name.digest, id)
  for _, reading in ipairs(name.readings) do
    redis.call('HSET', user, 'read-as:' .. reading, 'true')
    redis.call('ZADD', LOOKALIKES, 0, reading .. ':' .. id)
  end
end

-- Changes a streak, unless another solve has changed it since it was read.
local function change_streak(id, change)
  local user = key(USER, id)
  if change.from ~= change.to and (redis.call('HGET', user, 'streak_date') or '') == change.from then
    redis.call('HSET', user, 'streak', change.days, 'streak_date', change.to)
  end
end
