-- Holds back the end of what a side sent until it is whole, so that the transcript never has a
-- credential or a resource's text in two pieces, where it could not be recognised. Only what is
-- written is held: the decoder gets each piece as it comes.
local limits = require("harness.lua.core.limits")

---@class Held
---@field [integer] string
---@field size integer
---@field event Event like those that brought it

---@class HeldLines
---@field held table<string, Held> by event, channel and side
local HeldLines = {}
HeldLines.__index = HeldLines

---@return HeldLines
function HeldLines.new()
  return setmetatable({ held = {} }, HeldLines)
end

---@return boolean
function HeldLines:is_empty()
  return next(self.held) == nil
end

---@param event Event
---@param kind? string
---@return string
local function key_of(event, kind)
  return ("%s %s %s"):format(kind or event.event, event.channel, event.from)
end

---@param event Event
---@param bytes string
---@param has_lines boolean or else it is a body, which is one whole
---@return string whole what is now complete, with what was held before
function HeldLines:feed(event, bytes, has_lines)
  local key = key_of(event)
  local held = self.held[key] or { size = 0 }
  local is_too_long = held.size + #bytes > limits.get("limit_message_bytes")
  local from_end = is_too_long and 1
    or has_lines and (bytes:find("^\n", -1) and 1 or bytes:reverse():find("[\r\n]"))
  local whole = from_end and table.concat(held) .. bytes:sub(1, -from_end) or ""
  local rest = from_end and bytes:sub(#bytes - from_end + 2) or bytes
  held = from_end and { size = 0 } or held
  held[#held + 1], held.size, held.event = rest, held.size + #rest, event
  self.held[key] = held.size > 0 and held or nil
  return whole
end

---@param event Event
---@return Held[] due what has to be written before this event, after which its stream has no more
function HeldLines:release(event)
  local kind, keys = event.event, {}
  if kind == "end" then
    keys[1] = key_of(event, "data")
  elseif kind == "abort" or kind == "exit" or kind == "finish" then
    for key, held in pairs(self.held) do
      local is_due = kind == "finish"
        or held.event.channel == event.channel
        or (kind == "exit" and not held.event.channel)
      keys[#keys + 1] = is_due and key or nil
    end
    table.sort(keys)
  end
  local due = {}
  for _, key in ipairs(keys) do
    due[#due + 1], self.held[key] = self.held[key], nil
  end
  return due
end

return HeldLines
