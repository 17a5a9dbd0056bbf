-- Takes a prize out of the shop. If it is gone already, the host has what they asked for.

local prize = read_prize(args.id)
if prize then
  prize.withdrawn = true
  write_prize(args.id, prize)
end
