-- The progress of `args.user` with `args.puzzle`.

local play = key('play', args.user, args.puzzle)

-- Counts the different `answers` or `hints`, up to a thousand. Returns the count.
local function count_once(what, digest)
  if number(play, what) < 1000 and redis.call('HSETNX', play, digest, what) == 1 then
    redis.call('HINCRBY', play, what, 1)
  end
  return number(play, what)
end

-- Makes room for the next puzzle of this sort. A late retry finds another id, and leaves it.
local function close()
  local open = key('open', args.user)
  if redis.call('HGET', open, args.sort) == args.puzzle then
    redis.call('HDEL', open, args.sort)
  end
end

