-- Sets who may register, and the code that they need.

redis.call('HSET', LEAGUE, 'join_code', args.code, 'registration', args.registration)
announce('league')
