-- Finds the session of an access token, or gives a session a new one. Returns, in this one round
-- trip, all that a request needs to know about its caller; or nil if the session is over.

local id = args.session or redis.call('GET', key(ACCESS, args.access))
local user = id and player_of(id)
if not user then
  return nil
end

local session = key(SESSION, id)
local idle_secs = number(session, 'idle_secs')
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

local time = now()
return {
  id,
  left,
  idle_secs,
  user,
  redis.call('HGETALL', key(USER, user)),
  redis.call('HMGET', key(ACCOUNT, user), 'score:all', 'balance'),
  redis.call('HGETALL', LEAGUE),
  time,
  redis.call('ZRANGE', UNSETTLED_ROUNDS, '-inf', time, 'BYSCORE'),
}
