-- Lists a prize, unless its id exists. The id follows from the host's key, so a key lists one prize, for ever.

local stored = redis.call('HGET', PRIZE_LIST, args.id)
if stored then
  return cjson.decode(stored).added_by == args.request and 'OK' or refuse('key_reused')
end
local listed = 0
for _, prize in ipairs(redis.call('HVALS', PRIZE_LIST)) do
  listed = listed + (cjson.decode(prize).withdrawn and 0 or 1)
end
if listed >= args.limit then
  return refuse('too_many_prizes')
end
write_prize(args.id, { name = args.name, price = args.price, total = args.stock, version = 0, added_by = args.request })
