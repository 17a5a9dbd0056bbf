-- Announces a change that was made without a script.

announce(args.topic, args.user)
