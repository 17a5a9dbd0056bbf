-- Every script starts with this.

-- The fields of the script's Rust type. One that is `None` there is nil here.
local args = cjson.decode(ARGV[1])
for name, value in pairs(args) do
  if value == cjson.null then
    args[name] = nil
  end
end

-- The commands that can change a record, which is a hash or a stream. The first of them that a script
-- calls also raises the counter that high_water.rs watches.
local CHANGING = {
  DEL = true, UNLINK = true, XADD = true,
  HDEL = true, HINCRBY = true, HMSET = true, HSET = true, HSETNX = true,
}
local call, has_changed = redis.call, false
local function counting_call(command, ...)
  local reply = call(command, ...)
  if CHANGING[command] and not has_changed then
    has_changed = true
    call('INCR', CHANGES)
  end
  return reply
end
local redis = setmetatable({ call = counting_call }, { __index = redis })

-- The name of one key in a declared family, as in `key(USER, id)` or `key(HISTORY, id, kind)`.
local function key(family, owner, part)
  if part then
    return family .. ':' .. owner .. ':' .. part
  end
  return family .. ':' .. owner
end

-- The reply that becomes the API error with this code.
local function refuse(code)
  return redis.error_reply('REFUSED ' .. code)
end

-- The number in a field that `HINCRBY` creates when it first counts.
local function number(hash, field)
  return tonumber(redis.call('HGET', hash, field)) or 0
end

-- The league's time in milliseconds. It is Redis's, so that every instance agrees, and one for the whole script.
local script_time
local function now()
  if not script_time then
    local seconds, microseconds = unpack(redis.call('TIME'))
    local offset = tonumber(redis.call('GET', CLOCK_OFFSET)) or 0
    script_time = seconds * 1000 + math.floor(microseconds / 1000) + offset
  end
  return script_time
end

-- Tells open pages that `topic` has changed: those of `user`, or everyone's if there is no `user`.
-- A topic is the snake_case name of an `api::events::Topic`.
local function announce(topic, user)
  local message = string.format('%s %d %s', topic, now(), user or '')
  -- A Redis user who may not publish must not stop a script between two of its writes.
  redis.pcall('PUBLISH', 'solveonce.events', message)
end
