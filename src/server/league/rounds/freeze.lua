-- Makes a round's standings final, unless its record has changed since it was read.

if redis.call('HGET', ROUNDS, args.id) ~= args.old then
  return
end
redis.call('HSET', ROUNDS, args.id, args.new)
for _, user in ipairs(redis.call('ZRANGE', key(ROUND_ORDER, args.id), 0, -1)) do
  if not is_ranked(user) then
    change_round_entry(args.id, user, function(entry)
      entry.off_boards = true
    end)
  end
end
