-- Starts a session, with its first access token.

local session = key('session', args.session)
redis.call('HSET', session,
  'user', args.user,
  'generation', args.generation,
  'epoch', args.epoch,
  'idle_secs', args.idle_secs)
redis.call('EXPIRE', session, args.idle_secs)
redis.call('SET', key('access', args.access), args.session, 'EX', args.access_secs)
