-- Puts those of `args.users` who are ranked on the boards.

for _, user in ipairs(args.users) do
  update_boards(user)
end
