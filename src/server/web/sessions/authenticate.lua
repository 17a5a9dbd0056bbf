-- Finds the session of an access token, or gives a session a new one. Returns, in this one round
-- trip, the league and all that a request needs to know about its caller. The caller is nil if the session is over.

local league, time = redis.call('HGETALL', LEAGUE), now()
local id = args.session or redis.call('GET', key(ACCESS, args.access))
local user, idle_secs
if id then
  user, idle_secs = player_of(id)
end
if not user then
  return { league, time, false }
end

local session = key(SESSION, id)
local left, idle = redis.call('PTTL', session), idle_secs * 1000
-- A write waits for the disk, so the deadline moves only when that makes a difference.
if args.active and idle - left > math.min(idle / 100, 30000) then
  redis.call('PEXPIRE', session, idle)
  note_seen(user)
  left = idle
end
if args.session then
  redis.call('SET', key(ACCESS, args.access), id, 'EX', args.access_secs)
end

local caller = {
  id,
  left,
  idle_secs,
  user,
  redis.call('HMGET', key(USER, user), unpack(PLAYER_FIELDS)),
  redis.call('HMGET', key(ACCOUNT, user), 'score:all', 'balance'),
  redis.call('ZRANGE', UNSETTLED_ROUNDS, '-inf', time, 'BYSCORE'),
}
return { league, time, caller }
