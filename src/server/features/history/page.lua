-- Finds one page of a history. Returns its sequence numbers, oldest first, and how many entries of all the
-- pages lie within the dates.

local history = key(HISTORY, args.user, args.kind)
local length = redis.call('LLEN', history)

-- The position of the first item whose number, as `pattern` picks it out, is at least `least`.
local function search(pattern, least)
  local low, high = 0, length
  while low < high do
    local middle = math.floor((low + high) / 2)
    if tonumber(redis.call('LINDEX', history, middle):match(pattern)) < least then
      low = middle + 1
    else
      high = middle
    end
  end
  return low
end

local SECOND, SEQUENCE = '^%d+', '%d+$'
local start = args.from and search(SECOND, args.from) or 0
local stop = args.before and search(SECOND, args.before) or length
local page_stop = args.cursor and math.min(stop, search(SEQUENCE, args.cursor)) or stop
local page_start = math.max(start, page_stop - args.count)

local sequences = {}
if page_start < page_stop then
  for index, item in ipairs(redis.call('LRANGE', history, page_start, page_stop - 1)) do
    sequences[index] = item:match(SEQUENCE)
  end
end
return { sequences, math.max(stop - start, 0) }
