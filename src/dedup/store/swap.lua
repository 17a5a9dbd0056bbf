-- Compare and set. Per key, ARGV has the expected value, the next ('' for none) and its milliseconds.
-- Returns a letter per key: Done, Lost, or Unavailable as Redis is full.
local found = redis.call('MGET', unpack(KEYS))
local written, results = {}, {}
for i, key in ipairs(KEYS) do
  local value, expected, next = written[key], ARGV[3 * i - 2], ARGV[3 * i - 1]
  if value == nil then value = found[i] end
  results[i] = 'D'
  if value == next and next ~= '' then
    redis.call('PEXPIRE', key, ARGV[3 * i])
  elseif value and value ~= expected then
    results[i] = 'L'
  elseif next == '' then
    redis.call('DEL', key)
    written[key] = false
  else
    local reply = redis.pcall('SET', key, next, 'PX', ARGV[3 * i])
    if not reply.err then
      written[key] = next
    elseif reply.err:find('OOM') then
      results[i] = 'U'
    else
      return reply
    end
  end
end
return table.concat(results)
