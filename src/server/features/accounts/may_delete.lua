-- The first step in deleting an account, before any feature has written.

if is_last_host(args.user) then
  return refuse('last_host')
end
