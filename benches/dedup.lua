-- The load for scripts/bench-dedup. Arguments: "new" or "replay", a file with the body, a number for the run,
-- and how many distinct keys to replay.
local USERS = 200
local heads, replays, tail, sent = {}, {}, nil, 0

local threads = 0
function setup(thread)
  threads = threads + 1
  thread:set('thread_number', threads)
end

local function build(number)
  return heads[number % USERS + 1] .. string.format('%012x', number) .. tail
end

function init(args)
  local body = assert(io.open(args[2])):read('*a')
  tail = '\r\n\r\n' .. body
  for user = 1, USERS do
    -- The cookie is for probes that tell users apart by session.
    heads[user] = table.concat({
      'POST /fast HTTP/1.1',
      'Host: 127.0.0.1',
      'Content-Type: application/json',
      'Content-Length: ' .. #body,
      'X-User: user' .. user,
      string.format('Cookie: session=%021dA', user),
      string.format('Idempotency-Key: %08x-%04x-4000-8000-', args[3], args[1] == 'new' and thread_number or 0),
    }, '\r\n')
  end
  if args[1] == 'replay' then
    for number = 1, tonumber(args[4]) do replays[number] = build(number) end
  end
end

function request()
  sent = sent + 1
  if #replays > 0 then return replays[sent % #replays + 1] end
  return build(sent)
end

function done(summary, latency)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  print(string.format('%d %d %d %d', summary.requests, summary.duration, latency:percentile(99), failed))
end
