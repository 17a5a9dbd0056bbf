-- Starts a session, with its first access token.

local session = key(SESSION, args.session)
redis.call('HSET', session,
  'user', args.user,
  'generation', args.generation,
  'epoch', args.epoch,
  'idle_secs', args.idle_secs)
redis.call('EXPIRE', session, args.idle_secs)
note_seen(args.user)
redis.call('SET', key(ACCESS, args.access), args.session, 'EX', args.access_secs)
