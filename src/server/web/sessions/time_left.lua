-- Returns the milliseconds that a session has left, or nil if it is over. This is no activity.

return player_of(args.session) and redis.call('PTTL', key(SESSION, args.session))
