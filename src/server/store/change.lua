-- Runs one command, which the prelude counts as a change.

redis.call(unpack(args.words))
