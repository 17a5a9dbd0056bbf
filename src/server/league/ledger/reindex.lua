-- Indexes entries that the ledger holds already, unless an earlier copy of this call has.

local first = args.entries[1]
local newest = redis.call('LINDEX', key(HISTORY, first.draft.user, 'all'), -1)
if newest and tonumber(newest:match(':(%d+)')) >= first.sequence then
  return
end
for _, entry in ipairs(args.entries) do
  index_entry(entry.draft, entry.sequence, entry.at)
end
