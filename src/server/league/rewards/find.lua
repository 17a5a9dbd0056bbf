-- Returns a reward if it is unclaimed, and the entry that has paid it if there is one.

return { redis.call('HGET', key(REWARDS, args.user), args.id), entry_for(args.user, args.id) }
