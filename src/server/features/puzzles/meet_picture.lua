-- Adds a picture to those met at one difficulty. Once all have been met, the next one starts a new list.

local pictures = args.user and key(PICTURES, args.user) or DAILY_PICTURES
local list = redis.call('HGET', pictures, args.difficulty) or ''
local count, last, is_listed = 0, nil, false
for picture in string.gmatch(list, '%d+') do
  count, last = count + 1, picture
  is_listed = is_listed or picture == args.picture
end

if count >= args.pictures_at_level and last ~= args.picture then
  redis.call('HSET', pictures, args.difficulty, args.picture)
elseif not is_listed then
  redis.call('HSET', pictures, args.difficulty, list .. ' ' .. args.picture)
end
