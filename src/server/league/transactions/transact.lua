-- Posts all of `args.drafts` or records why not, unless the key has an outcome already.
-- Returns the entry that is the actor's receipt.

local refusals = key(REFUSALS, args.actor)

local entry = entry_for(args.actor, args.cause)
if entry then
  return entry_field(entry, 'request') == args.request and entry or refuse('key_reused')
end
local refused = redis.call('HGET', refusals, args.key)
if refused then
  refused = cjson.decode(refused)
  return refuse(refused.request == args.request and refused.code or 'key_reused')
end

local refusal = args.refusal
for _, draft in ipairs(args.drafts) do
  local account = key(ACCOUNT, draft.user)
  local overdraws = number(account, 'balance') + draft.balance_change < 0
  if overdraws or (#draft.periods > 0 and number(account, 'score:all') + draft.points < 0) then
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
