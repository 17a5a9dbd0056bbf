-- Pays the reward that is the cause of `draft`, or returns the entry that has paid it.
local function pay(draft)
  local paid = entry_for(draft.user, draft.cause)
  if paid then
    return paid
  end
  local stored = redis.call('HGET', key(REWARDS, draft.user), draft.cause)
  if not stored then
    return refuse('not_found')
  end

  local reward = cjson.decode(stored)
  draft.points, draft.balance_change, draft.reason = reward.points, reward.points, reward.reason
  return post(draft)
end
