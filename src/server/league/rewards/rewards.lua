-- The only code that makes a reward.

-- Gives a player a reward to claim, unless they have had one with that id.
local function grant(reward)
  local user = reward.user
  if redis.call('HEXISTS', key(CAUSES, user), reward.id) == 0
    and redis.call('HSETNX', key(REWARDS, user), reward.id, reward.record) == 1
  then
    redis.call('ZADD', key(UNCLAIMED, user), reward.at, reward.id)
    announce('account', user)
  end
end
