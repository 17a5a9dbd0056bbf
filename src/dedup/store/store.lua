-- `SET … IFEQ` for many keys, on a Redis that lacks it. The arguments and results are those of swap.lua, which
-- takes over any key that does not hold its lock. Nearly every request ends here, so this script stays short.
local found, results = redis.call('MGET', unpack(KEYS)), {}
for i, key in ipairs(KEYS) do
  results[i] = 'L'
  if found[i] == ARGV[3 * i - 2] then
    redis.call('SET', key, ARGV[3 * i - 1], 'PX', ARGV[3 * i])
    results[i] = 'D'
  end
end
return table.concat(results)
