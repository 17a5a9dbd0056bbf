-- Runs a transaction that has no conditions beyond the balances.

local reply = transact(args.transaction)
return reply
