-- Counts an answer, and for the first correct one makes the reward. Returns the count and the reward.

local rewards = key('rewards', args.user)
local reward = redis.call('HGET', rewards, args.reward_id)
if reward then
  return { number(play, 'answers'), reward }
end

local attempts = count_once('answers', args.answer)
if args.reward then
  reward = cjson.encode(args.reward)
  redis.call('HSET', rewards, args.reward_id, reward)
  redis.call('ZADD', key('unclaimed', args.user), args.reward.at, args.reward_id)
  close()
  local user = key('user', args.user)
  if (redis.call('HGET', user, 'streak_date') or '') < args.streak_date then
    redis.call('HSET', user, 'streak', args.streak, 'streak_date', args.streak_date)
  end
end
return { attempts, reward }
