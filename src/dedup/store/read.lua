-- A key's value and its milliseconds left, as of one moment. MGET gives nil for a key of another type.
return { redis.call('MGET', KEYS[1])[1], redis.call('PTTL', KEYS[1]) }
