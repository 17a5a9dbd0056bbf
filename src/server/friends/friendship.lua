-- A friendship is `{id, from, to, accepted}`, stored once for the pair and indexed for each player.

local function pair_of(one, other)
  return one < other and one .. ':' .. other or other .. ':' .. one
end

local function read_friendship(pair)
  local stored = pair and redis.call('HGET', key('friendships'), pair)
  return stored and cjson.decode(stored)
end

local function write_friendship(friendship)
  local pair = pair_of(friendship.from, friendship.to)
  redis.call('HSET', key('friendships'), pair, cjson.encode(friendship))
  for _, user in ipairs({ friendship.from, friendship.to }) do
    redis.call('HSET', key('friends', user), friendship.id, pair)
    redis.call('HINCRBY', key('user', user), 'friends_version', 1)
  end
end

local function remove_friendship(friendship)
  redis.call('HDEL', key('friendships'), pair_of(friendship.from, friendship.to))
  for _, user in ipairs({ friendship.from, friendship.to }) do
    redis.call('HDEL', key('friends', user), friendship.id)
    redis.call('HINCRBY', key('user', user), 'friends_version', 1)
  end
end

