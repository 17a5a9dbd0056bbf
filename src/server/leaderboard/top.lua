-- Reads the first `args.count` players of `args.board` with their names, and where `args.user` stands, all
-- at one instant. Returns JSON, which is quicker to read than a reply of many parts.

local top = redis.call('ZRANGE', args.board, 0, args.count - 1, 'REV', 'WITHSCORES')
local rows = {}
for index = 1, #top, 2 do
  local id = top[index]
  local names = redis.call('HMGET', key('user', id), 'name', 'display_name')
  rows[#rows + 1] = { id == args.user, tonumber(top[index + 1]), names[1] or cjson.null, names[2] or cjson.null }
end

local score = redis.call('ZSCORE', args.board, args.user) or 0
local ahead = redis.call('ZCOUNT', args.board, '(' .. score, '+inf')
-- cjson would write an empty list as an object.
return { #rows > 0 and cjson.encode(rows) or '[]', score, ahead }
