-- A friendship is `{id, from, to, accepted}`, stored once for the pair and indexed for each player.

local function pair_of(one, other)
  return one < other and one .. ':' .. other or other .. ':' .. one
end

local function read_friendship(pair)
  local stored = pair and redis.call('HGET', FRIENDSHIPS, pair)
  return stored and cjson.decode(stored)
end

local function write_friendship(friendship)
  local pair = pair_of(friendship.from, friendship.to)
  redis.call('HSET', FRIENDSHIPS, pair, cjson.encode(friendship))
  if friendship.accepted then
    redis.call('HDEL', key(ASKED_BY, friendship.to), friendship.from)
  else
    redis.call('HSET', key(ASKED_BY, friendship.to), friendship.from, 'true')
  end
  for _, user in ipairs({ friendship.from, friendship.to }) do
    redis.call('HSET', key(FRIENDS_OF, user), friendship.id, pair)
    redis.call('HINCRBY', key(USER, user), 'friends_version', 1)
    announce('friends', user)
  end
end

local function remove_friendship(friendship)
  redis.call('HDEL', FRIENDSHIPS, pair_of(friendship.from, friendship.to))
  redis.call('HDEL', key(ASKED_BY, friendship.to), friendship.from)
  for _, user in ipairs({ friendship.from, friendship.to }) do
    redis.call('HDEL', key(FRIENDS_OF, user), friendship.id)
    redis.call('HINCRBY', key(USER, user), 'friends_version', 1)
    announce('friends', user)
  end
end
