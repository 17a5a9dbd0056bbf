-- The only code that writes a board.

-- Whether a player is on the boards. A deleted account has no name.
local function is_ranked(user)
  local name, banned, unranked = unpack(redis.call('HMGET', key(USER, user), 'name', 'banned', 'unranked'))
  return name and not banned and not unranked
end

-- Announces a change to a player that both they and others can see, such as to their points or name.
local function announce_player(user)
  announce('account', user)
  announce('players')
end

-- The period of the present season. Points that a host dates back to before it began count for no season.
local function season_for(backdated_to)
  local number = redis.call('HLEN', SEASONS) + 1
  local beginning = backdated_to and redis.call('HGET', SEASONS, number)
  if beginning and backdated_to < cjson.decode(beginning).date then
    return nil
  end
  return 'season:' .. number
end

-- Adds points to a player's score in each of `periods`.
local function add_to_scores(user, periods, points)
  local ranked = is_ranked(user)
  for _, period in ipairs(periods) do
    local score = redis.call('HINCRBY', key(ACCOUNT, user), 'score:' .. period, points)
    if ranked then
      redis.call('ZADD', key(BOARD, period), score, user)
    end
  end
end

-- Puts a player on all of their boards, or takes them off. Call it after a change to what `is_ranked` reads.
local function update_boards(user)
  local scores = { all = 0 }
  local account = redis.call('HGETALL', key(ACCOUNT, user))
  for index = 1, #account, 2 do
    local period = account[index]:match('^score:(.+)')
    if period then
      scores[period] = account[index + 1]
    end
  end

  local ranked = is_ranked(user)
  if not ranked and redis.call('HEXISTS', key(USER, user), 'name') == 1 then
    redis.call('HSET', UNRANKED, user, 'true')
  else
    redis.call('HDEL', UNRANKED, user)
  end
  for period, score in pairs(scores) do
    if ranked then
      redis.call('ZADD', key(BOARD, period), score, user)
    else
      redis.call('ZREM', key(BOARD, period), user)
    end
  end
end
