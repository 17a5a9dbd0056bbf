-- Reads the top of a board and, for a player who is further down, the rows around theirs.

local top = redis.call('ZRANGE', args.board, 0, args.top - 1, 'REV', 'WITHSCORES')
local total = redis.call('ZCARD', args.board)
local own_score = redis.call('ZSCORE', args.board, args.user)
local function ahead_of(score)
  return redis.call('ZCOUNT', args.board, '(' .. score, '+inf')
end

local tied = 0
if total > args.top then
  tied = redis.call('ZCOUNT', args.board, top[#top], '+inf') - args.top
end

-- A player who is not on the board stands where no points would put them.
local own_ahead = ahead_of(own_score or 0)
local position = redis.call('ZREVRANK', args.board, args.user) or own_ahead
local around = {}
if position >= args.top then
  local last = position + args.neighbours - (own_score and 0 or 1)
  local rows = redis.call('ZRANGE', args.board, math.max(position - args.neighbours, args.top), last, 'REV', 'WITHSCORES')
  for index = 1, #rows, 2 do
    table.insert(around, { rows[index], rows[index + 1], ahead_of(rows[index + 1]) })
  end
end

return { top, around, total, tied, own_score, own_ahead }
