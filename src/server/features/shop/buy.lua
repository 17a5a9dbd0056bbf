-- Sells one of a prize, if there is one left at that price. Returns the buyer's receipt.

local prize, objection = read_prize(args.prize), nil
if not prize or (prize.total and sold(args.prize) >= prize.total) then
  objection = 'sold_out'
elseif prize.price ~= args.price then
  objection = 'price_changed'
end

local reply, is_posted = transact(args.transaction, objection)
if is_posted then
  note_sale('made', args.prize, redis.call('XLEN', LEDGER))
end
return reply
