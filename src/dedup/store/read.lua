-- A key's value and its milliseconds left, as of one moment. MGET gives nil for a key of another type.
local value, parked = in_force(redis.call('MGET', KEYS[1])[1])
return { value, parked and parked.lease_end - now_ms() or redis.call('PTTL', KEYS[1]) }
