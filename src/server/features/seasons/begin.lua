-- Ends the present season and begins another, unless `args.cause` has begun one. Returns that one's number.

local seasons = redis.call('HGETALL', SEASONS)
for index = 1, #seasons, 2 do
  local beginning = cjson.decode(seasons[index + 1])
  if beginning.cause == args.cause then
    return beginning.name == args.name and seasons[index] or refuse('key_reused')
  end
end

local ending = #seasons / 2 + 1
local board, scores = redis.call('ZRANGE', key(BOARD, 'season', ending), 0, -1, 'WITHSCORES'), {}
for index = 1, #board, 2 do
  scores[board[index]] = tonumber(board[index + 1])
end
redis.call('COPY', key(BOARD, 'season', ending), key(FINAL_BOARD, ending))
redis.call('HSET', FINAL_STANDINGS, ending, cjson.encode(scores))

local sequence = redis.call('XLEN', LEDGER) + 1
local beginning = { name = args.name, date = args.date, sequence = sequence, cause = args.cause }
redis.call('HSET', SEASONS, ending + 1, cjson.encode(beginning))
announce('league')
return ending + 1
