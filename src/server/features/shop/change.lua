-- Changes a prize, unless that would undo a change made after `args.version`.

local prize = read_prize(args.id)
if not prize then
  return refuse('not_found')
elseif prize.changed_by == args.request then
  return
elseif args.version and args.version ~= prize.version then
  return refuse('stale')
end

if args.stock and args.stock_seen and prize.total then
  prize.total = math.max(prize.total + args.stock - args.stock_seen, sold(args.id))
else
  prize.total = args.stock and args.stock + sold(args.id)
end
prize.name, prize.price, prize.version, prize.changed_by = args.name, args.price, prize.version + 1, args.request
write_prize(args.id, prize)
