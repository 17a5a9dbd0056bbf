-- Appends entries to a stream, unless it has them already.

if redis.call('XLEN', args.stream) == args.length_before then
  for _, entry in ipairs(args.entries) do
    local id, fields = unpack(entry)
    redis.call('XADD', args.stream, id, unpack(fields))
  end
end
