-- Deals the checking of recordings out among processes. Recordings are independent of each other. So are
-- the rules about a client and those about its server, though each side's have to read all of the traffic.
local fork = require("native.fork")
local host = require("native.host")

-- With less, a further process costs more than it saves.
local LEAST_BYTES = 512 * 1024
-- What it takes to judge one side of a recording, where both take 1.
local SIDE_COST = 0.75

---@alias CheckRecording fun(recording: Recording, side?: Role): RecordingOutcome

---@class CheckPiece
---@field position integer of its recording
---@field side? Role
---@field cost number
---@field is_unshared? boolean only this process can read it

---@param recordings Recording[]
---@param count integer of processes
---@return CheckPiece[] pieces none if they are not worth dealing out
local function pieces_of(recordings, count)
  local pieces, total = {}, 0
  for _, recording in ipairs(recordings) do
    total = total + recording.file.size
  end
  for position, recording in ipairs(total >= LEAST_BYTES and recordings or {}) do
    local size, other = recording.file.size, recording.other
    local is_unshared = recording.file.is_copy or other and other.file.is_copy
    if size * SIDE_COST > total / count and not (is_unshared or other or recording.is_scripted) then
      pieces[#pieces + 1] = { position = position, side = "server", cost = size * SIDE_COST }
      pieces[#pieces + 1] = { position = position, side = "client", cost = size * SIDE_COST }
    else
      pieces[#pieces + 1] = { position = position, cost = size, is_unshared = is_unshared }
    end
  end
  return pieces
end

---@param pieces CheckPiece[]
---@param count integer
---@return CheckPiece[][] shares of about equal cost, of which the first is this process's
local function deal(pieces, count)
  table.sort(pieces, function(a, b)
    return a.cost > b.cost
  end)
  local shares = {}
  for i = 1, math.min(count, #pieces) do
    shares[i] = { cost = 0 }
  end
  for _, piece in ipairs(pieces) do
    local least = shares[1]
    for _, share in ipairs(piece.is_unshared and {} or shares) do
      least = share.cost < least.cost and share or least
    end
    least[#least + 1], least.cost = piece, least.cost + piece.cost
  end
  return shares
end

---An error in one side's rules would have ended the judging of the other side too.
---@param sides table<Role, RecordingOutcome>
---@return RecordingOutcome? whole nil if they do not make one
local function join(sides)
  local client, server = sides.client, sides.server
  if not (client and client.runs and server and server.runs) then
    return nil
  end
  for i, run in ipairs(server.runs) do
    if run.error or client.runs[i].error then
      return nil
    end
    server.runs[i] = run.role == "client" and client.runs[i] or run
  end
  return server
end

---@param recordings Recording[]
---@param count integer how many processes may work at once
---@param check CheckRecording
---@return table<integer, RecordingOutcome> outcomes by position. The others are left to the caller
return function(recordings, count, check)
  local shares, forked = deal(count > 1 and pieces_of(recordings, count) or {}, count), {}
  if not shares[2] then
    return {}
  end
  local function check_share(share)
    local outcomes = {}
    for i, piece in ipairs(share) do
      outcomes[i] = check(recordings[piece.position], piece.side)
    end
    return outcomes
  end
  -- This makes the key, so that a secret has the same mask in all the processes.
  host.fingerprint("")
  for i = 2, #shares do
    forked[i] = fork.start(function()
      return check_share(shares[i])
    end)
  end
  local outcomes, sides = {}, {}
  for i, share in ipairs(shares) do
    for place, outcome in ipairs(i == 1 and check_share(share) or forked[i]:wait() or {}) do
      local position, side = share[place].position, share[place].side
      if side then
        sides[position] = sides[position] or {}
        sides[position][side] = outcome
      end
      outcomes[position] = not side and outcome or join(sides[position])
    end
  end
  return outcomes
end
