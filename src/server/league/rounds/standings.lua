-- Returns `{player, rank, entry}` for the first `args.places` of a round and for the rows around the player
-- `args.also`, and how many players have a rank.

local order, entries = key(ROUND_ORDER, args.round), key(ROUND_ENTRIES, args.round)

-- Until a round is frozen, its order also holds players who are off the boards, since they may be put back.
local round, is_hidden, hidden_scores = read_round(args.round), {}, {}
if round and not round.frozen then
  local hidden = redis.call('ZDIFF', 2, order, key(BOARD, 'all'), 'WITHSCORES')
  for index = 1, #hidden, 2 do
    is_hidden[hidden[index]] = true
    table.insert(hidden_scores, tonumber(hidden[index + 1]))
  end
end

local last_position = math.max(args.places + #hidden_scores - 1, 0)
local last_score = redis.call('ZRANGE', order, last_position, last_position, 'WITHSCORES')[2] or '+inf'
local top = redis.call('ZRANGE', order, '-inf', last_score, 'BYSCORE', 'WITHSCORES')

local rows, is_listed, rank, previous_score = {}, {}, 0, nil
for index = 1, #top, 2 do
  local user, score = top[index], top[index + 1]
  if not is_hidden[user] then
    if score ~= previous_score then
      rank, previous_score = #rows + 1, score
    end
    if rank > args.places then
      break
    end
    table.insert(rows, { user, rank, redis.call('HGET', entries, user) })
    is_listed[user] = true
  end
end

local function rank_of(score)
  local ahead = redis.call('ZCOUNT', order, '-inf', '(' .. score)
  for _, hidden_score in ipairs(hidden_scores) do
    if hidden_score < tonumber(score) then
      ahead = ahead - 1
    end
  end
  return ahead + 1
end

local position = args.also and redis.call('ZRANK', order, args.also)
if position and not is_listed[args.also] and not is_hidden[args.also] then
  -- Any of the nearest players may be hidden, so this reads far enough to pass them all.
  local reach = args.neighbours + #hidden_scores
  local near, own_index = {}, nil
  for _, user in ipairs(redis.call('ZRANGE', order, math.max(position - reach, 0), position + reach)) do
    if not is_hidden[user] and not is_listed[user] then
      table.insert(near, user)
      if user == args.also then
        own_index = #near
      end
    end
  end
  for index = math.max(own_index - args.neighbours, 1), math.min(own_index + args.neighbours, #near) do
    local user = near[index]
    table.insert(rows, { user, rank_of(redis.call('ZSCORE', order, user)), redis.call('HGET', entries, user) })
  end
end

return { rows, redis.call('ZCARD', order) - #hidden_scores }
