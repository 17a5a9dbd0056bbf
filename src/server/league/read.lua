-- Returns the league's record and its time.

return { redis.call('HGETALL', LEAGUE), now() }
