-- What a subject wrote to standard error, in the pieces between the messages that it was sent, so that a
-- finding can have the lines of its own exchange.
local bounds = require("native.bounds")

local MOST_PIECES, HEAD_BYTES = 1000, 1024
local GAP = "...\n"

---@class StderrPiece
---@field from integer the event of the message that came before it, or 0
---@field to? integer that of the next
---@field text string

---@class StderrLog
---@field peer Role the side that the subject talks to
---@field pieces StderrPiece[]
---@field latest integer the event of the peer's latest message
local StderrLog = {}
StderrLog.__index = StderrLog

---A stack trace has its error at one end or the other.
---@param text string
---@return string kept whole lines from both ends, unless the last is too long for that
local function ends_of(text)
  if #text <= bounds.OUTPUT_KEPT then
    return text
  end
  local head = text:sub(1, HEAD_BYTES):match("^.*\n") or ""
  local tail = text:sub(HEAD_BYTES - bounds.OUTPUT_KEPT + #GAP)
  return head .. GAP .. (tail:match("^[^\n]*\n(.+)") or tail)
end

---@param role? string the subject's
---@return StderrLog
function StderrLog.new(role)
  return setmetatable(
    { peer = role == "client" and "server" or "client", pieces = {}, latest = 0 },
    StderrLog
  )
end

---@param message Message
function StderrLog:message(message)
  if message.from == self.peer and not message.channel.is_upstream then
    local open = self.pieces[#self.pieces]
    if open and not open.to then
      open.to = message.seq
    end
    self.latest = message.seq
  end
end

---A line stays in one piece, so that no credential is cut in two before it is masked.
---@param bytes string
function StderrLog:write(bytes)
  local pieces = self.pieces
  local last = pieces[#pieces]
  if last and (not last.to or last.text:sub(-1) ~= "\n") then
    local ends = last.to and bytes:find("\n", 1, true) or #bytes
    last.text, bytes = ends_of(last.text .. bytes:sub(1, ends)), bytes:sub(ends + 1)
  end
  if bytes ~= "" then
    pieces[#pieces + 1] = { from = self.latest, text = ends_of(bytes) }
  end
  if #pieces > MOST_PIECES then
    table.remove(pieces, 1)
  end
end

---@param evidence Evidence[]
---@return integer first the last message that the subject was sent before it went wrong
---@return integer last
---@return boolean is_answered whether the subject is seen to send a message after that
function StderrLog:span_of(evidence)
  local first, last, is_answered = nil, evidence[#evidence].seq, false
  for i = #evidence, 1, -1 do
    local line = evidence[i]
    if line.from == self.peer and not line.upstream then
      first = line.seq
      break
    end
    is_answered = is_answered or line.raw ~= nil
  end
  return first or evidence[1].seq, last, is_answered
end

---@param evidence? Evidence[] of a break
---@param has_crashed? boolean the subject has exited in failure
---@return string? text nil if it cannot be told from the rest
function StderrLog:around(evidence, has_crashed)
  if not (self.pieces[1] and evidence and evidence[1]) then
    return nil
  end
  local first, last, is_answered = self:span_of(evidence)
  -- What killed it may have come before the request that was left without an answer.
  if has_crashed and not is_answered then
    return nil
  end
  local texts = {}
  for _, piece in ipairs(self.pieces) do
    texts[#texts + 1] = piece.from <= last and (piece.to or math.huge) > first and piece.text or nil
  end
  return ends_of(table.concat(texts))
end

return StderrLog
