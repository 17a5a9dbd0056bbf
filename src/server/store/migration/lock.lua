-- Takes or renews the migration lock. Returns whether `args.holder` has it.

local holder = redis.call('GET', MIGRATION_LOCK)
if holder and holder ~= args.holder then
  return 0
end
redis.call('SET', MIGRATION_LOCK, args.holder, 'PX', args.lease_ms)
return 1
