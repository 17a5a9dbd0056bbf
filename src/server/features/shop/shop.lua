-- A prize is `{name, price, total, version, withdrawn}`. `total` is its stock including those sold, if it has one.

local function read_prize(id)
  local stored = redis.call('HGET', PRIZE_LIST, id)
  local prize = stored and cjson.decode(stored)
  return prize and not prize.withdrawn and prize
end

local function write_prize(id, prize)
  redis.call('HSET', PRIZE_LIST, id, cjson.encode(prize))
  announce('shop')
end

local function sold(id)
  return redis.call('ZCARD', key(SALES, 'made', id)) - redis.call('ZCARD', key(SALES, 'refunded', id))
end

-- Notes that a purchase was `made` or `refunded`.
local function note_sale(what, prize_id, purchase)
  redis.call('ZADD', key(SALES, what, prize_id), purchase, purchase)
  redis.call('ZADD', key(SALES, what, 'all'), purchase, purchase)
  announce('shop')
end
