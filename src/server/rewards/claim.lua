-- Pays a reward, or returns the entry that has paid it.

local posting = args.draft.posting
local paid = entry_for(posting.user, posting.cause)
if paid then
  return paid
end
local stored = redis.call('HGET', key('rewards', posting.user), posting.cause)
if not stored then
  return refuse('not_found')
end

local reward = cjson.decode(stored)
posting.points, posting.note = reward.points, reward.note
return post(args.draft)
