-- Hands a purchase over, or with `args.refund` pays it back. A purchase gets one of the two, once.

local is_handed_over = redis.call('HEXISTS', HANDED_OVER, args.purchase) == 1
local is_refunded = redis.call('ZSCORE', key(SALES, 'refunded', 'all'), args.purchase)
if (args.refund and is_handed_over) or (not args.refund and is_refunded) then
  return refuse('already_settled')
elseif is_handed_over or is_refunded then
  return
end

if args.refund then
  post(args.refund)
  note_sale('refunded', args.prize, args.purchase)
else
  redis.call('HSET', HANDED_OVER, args.purchase, now())
  announce('shop')
end
