-- Pays one reward.

return pay(args.draft)
