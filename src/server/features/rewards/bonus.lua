-- Pays the bonus of `args.date`, or returns the entry that has paid it.

local draft = args.draft
local paid = entry_for(draft.user, draft.cause)
if paid then
  return paid
end
if args.date ~= draft.date and redis.call('EXISTS', key(BONUS_OFFER, draft.user, args.date)) == 0 then
  return refuse('wrong_date')
end
return post(draft)
