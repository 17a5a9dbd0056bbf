-- Ends a session, and the one that an access token belongs to, and with them their event streams.
-- Returns their ids.

local ending = { args.session }
local of_token = args.access and redis.call('GET', key(ACCESS, args.access))
if of_token and of_token ~= args.session then
  table.insert(ending, of_token)
end

for _, session in ipairs(ending) do
  local user = redis.call('HGET', key(SESSION, session), 'user')
  if user then
    redis.call('DEL', key(SESSION, session))
    announce('session', user)
  end
end
return ending
