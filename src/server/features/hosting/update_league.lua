-- Sets `args.fields`, unless that would undo a change made after `args.version`. Returns the version.

local version = number(LEAGUE, 'version')
local changes = {}
for _, pair in ipairs(args.fields) do
  local field, value = unpack(pair)
  if redis.call('HGET', LEAGUE, field) ~= value then
    table.insert(changes, field)
    table.insert(changes, value)
  end
end
if #changes == 0 then
  return version
end
if args.version and args.version ~= version then
  return refuse('stale')
end

redis.call('HSET', LEAGUE, unpack(changes))
announce('league')
return redis.call('HINCRBY', LEAGUE, 'version', 1)
