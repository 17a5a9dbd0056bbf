-- Pays the bonus of `args.date`, or returns the entry that has paid it.

local posting = args.draft.posting
local paid = entry_for(posting.user, posting.cause)
if paid then
  return paid
end
if args.date ~= posting.date and redis.call('EXISTS', key('offer', posting.user, args.date)) == 0 then
  return refuse('wrong_date')
end
return post(args.draft)
