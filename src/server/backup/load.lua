-- Writes a part of a backup, and the indexes that follow from it.

local function store_field(name, field, value)
  redis.call('HSET', key(name), field, value)
end

-- What to do with a field, by the kind of its hash.
local loaders = {
  friendships = function(_, _, friendship)
    write_friendship(cjson.decode(friendship))
  end,

  -- Every reward starts unclaimed; the ledger, which comes last, settles those that were paid.
  rewards = function(name, id, reward, user)
    store_field(name, id, reward)
    redis.call('ZADD', key('unclaimed', user), cjson.decode(reward).at, id)
  end,

  user = function(name, field, value, user)
    store_field(name, field, value)
    if field:sub(1, 4) == 'had:' then
      redis.call('HSET', key('names'), field:sub(5), user)
    elseif field == 'folded' then
      redis.call('ZADD', key('directory'), 0, directory_entry(user))
    end
    if redis.call('HGET', key(name), 'folded') and not redis.call('HGET', key(name), 'banned') then
      redis.call('ZADD', key('board', 'all'), 'NX', 0, user)
    else
      redis.call('ZREM', key('board', 'all'), user)
    end
  end,

  -- The id stays: a running instance has named its cookies after it.
  league = function(name, field, value)
    if field ~= 'id' then
      store_field(name, field, value)
    end
  end,
}

for _, hash in ipairs(args.hashes) do
  local name, fields = unpack(hash)
  local kind, owner = name:match('^([^:]*):?(.*)$')
  local load_field = loaders[kind] or store_field
  for field, value in pairs(fields) do
    load_field(name, field, value, owner)
  end
end

if redis.call('XLEN', key('ledger')) == args.after then
  for _, draft in ipairs(args.drafts) do
    post(draft)
  end
end
