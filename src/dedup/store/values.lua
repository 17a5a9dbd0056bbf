-- Comes before swap.lua and read.lua. record.rs describes the values.
--
-- A response that is stored late can find another owner's lock on its key. That lock may never produce a
-- record: its command may have timed out, so that no handler runs under it. The late record is therefore
-- parked behind the lock, in the same value. The value counts as the lock until the lease ends or the lock
-- is freed, and as the record from that moment on, so the key is never free in between.

local function now_ms()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

-- Returns the value that is in force. If that is a lock with a record behind it, the second result has the
-- record and the two deadlines.
local function in_force(value)
  if not value or value:sub(1, 2) ~= '1P' then return value end
  local lease_end, window_end = tonumber(value:sub(3, 15)), tonumber(value:sub(16, 28))
  if not lease_end or not window_end then return value end
  local lock, record = value:sub(29, 62), value:sub(63)
  if lease_end <= now_ms() then return record end
  return lock, { record = record, lease_end = lease_end, window_end = window_end }
end
