-- Why the drafts cannot be posted, if they would leave a balance or a score below zero.
local function shortfall(drafts)
  for _, draft in ipairs(drafts) do
    local account = key(ACCOUNT, draft.user)
    if number(account, 'balance') + draft.balance_change < 0 then
      return 'insufficient_balance'
    elseif #draft.periods > 0 and number(account, 'score:all') + draft.points < 0 then
      return 'insufficient_score'
    end
  end
end

-- Posts all of a transaction's drafts or records why not, unless its key has an outcome already. `objection` is
-- the calling script's own reason to refuse, if it has one.
-- Returns the script's reply, which is the actor's receipt or a refusal, and whether this call has posted.
local function transact(transaction, objection)
  local actor, request = transaction.actor, transaction.request
  local entry = entry_for(actor, transaction.cause)
  if entry then
    return request_of(entry) == request and entry or refuse('key_reused'), false
  end
  local refusals = key(REFUSALS, actor)
  local refused = redis.call('HGET', refusals, transaction.key)
  if refused then
    refused = cjson.decode(refused)
    return refuse(refused.request == request and refused.code or 'key_reused'), false
  end

  local refusal = transaction.refusal or objection or shortfall(transaction.drafts)
  if refusal then
    redis.call('HSET', refusals, transaction.key, cjson.encode({ request = request, code = refusal }))
    return refuse(refusal), false
  end
  for _, draft in ipairs(transaction.drafts) do
    post(draft)
  end
  return entry_for(actor, transaction.cause), true
end
