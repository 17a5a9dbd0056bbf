-- Posts all of `args.drafts` or records why not, unless the key has an outcome already.
-- Returns the entry that is the actor's receipt.

local refusals = key('refusals', args.actor)

local entry = entry_for(args.actor, args.cause)
if entry then
  return cjson.decode(entry[2][2]).request == args.request and entry or refuse('key_reused')
end
local refused = redis.call('HGET', refusals, args.key)
if refused then
  refused = cjson.decode(refused)
  return refuse(refused.request == args.request and refused.code or 'key_reused')
end

local refusal = args.refusal
for _, draft in ipairs(args.drafts) do
  local account, points = key('account', draft.posting.user), draft.posting.points
  if number(account, 'balance') + points < 0 or (draft.week and number(account, 'score') + points < 0) then
    refusal = 'insufficient_balance'
  end
end
if refusal then
  redis.call('HSET', refusals, args.key, cjson.encode({ request = args.request, code = refusal }))
  return refuse(refusal)
end

for _, draft in ipairs(args.drafts) do
  post(draft)
end
return entry_for(args.actor, args.cause)
