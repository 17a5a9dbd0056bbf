-- Finds one page of a history. Returns the position at which it starts, its length, and how many entries of all
-- the pages lie within the dates.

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
return { page_start, math.max(page_stop - page_start, 0), math.max(stop - start, 0) }
