-- Every script starts with this.

local args = cjson.decode(ARGV[1])
for name, value in pairs(args) do
  if value == cjson.null then
    args[name] = nil
  end
end

-- keys.rs lists the keys and what they hold.
local function key(...)
  return 'solveonce:' .. table.concat({ ... }, ':')
end

-- The reply that becomes the API error with this code.
local function refuse(code)
  return redis.error_reply('REFUSED ' .. code)
end

local function number(hash, field)
  return tonumber(redis.call('HGET', hash, field)) or 0
end

