-- Sets `args.fields`, unless that would undo a change made after `args.version`. Returns the version.

local league = key('league')
local version = number(league, 'version')
local changes = {}
for field, value in pairs(args.fields) do
  if redis.call('HGET', league, field) ~= value then
    table.insert(changes, field)
    table.insert(changes, value)
  end
end
if #changes == 0 then
  return version
end
if args.version ~= version then
  return refuse('stale')
end

redis.call('HSET', league, unpack(changes))
return redis.call('HINCRBY', league, 'version', 1)
