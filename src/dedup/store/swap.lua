-- Compare and set. For each key, ARGV has the expected value, the next value ('' to delete) and its lifetime
-- in milliseconds. Returns a letter for each key: D for done, L for lost, or U if Redis is full.
local found, written, results = redis.call('MGET', unpack(KEYS)), {}, {}

local function set(key, value, ...)
  local reply = redis.pcall('SET', key, value, ...)
  if reply.err then
    if reply.err:find('OOM') then return 'U' end
    error(reply)
  end
  written[key] = value
  return 'D'
end

local function park(key, lock, lease_ms, record, window_end)
  local lease_end = now_ms() + lease_ms
  local value = string.format('1P%013.0f%013.0f', lease_end, window_end) .. lock .. record
  return set(key, value, 'PXAT', math.max(lease_end, window_end))
end

local function swap(key, stored, expected, next, ms)
  local value, parked = in_force(stored)
  local is_renewal_or_repeat = value == next and next ~= ''
  if is_renewal_or_repeat then
    if parked then return park(key, value, ms, parked.record, parked.window_end) end
    -- Unlike SET, this works while Redis is full.
    redis.call('PEXPIRE', key, ms)
    return 'D'
  elseif value and value ~= expected then
    local is_late_record = next ~= '' and next:sub(1, 2) ~= '1L' and value:sub(1, 2) == '1L'
    if is_late_record and #value == 34 and not parked then
      if park(key, value, redis.call('PTTL', key), next, now_ms() + ms) == 'U' then return 'U' end
    end
    return 'L'
  elseif next ~= '' then
    return set(key, next, 'PX', ms)
  elseif parked then
    return set(key, parked.record, 'PXAT', parked.window_end)
  end
  redis.call('DEL', key)
  written[key] = false
  return 'D'
end

for i, key in ipairs(KEYS) do
  -- An earlier swap in this call may have changed the key.
  local stored = written[key]
  if stored == nil then stored = found[i] end
  results[i] = swap(key, stored, ARGV[3 * i - 2], ARGV[3 * i - 1], ARGV[3 * i])
end
return table.concat(results)
