-- One direction of a stream through the proxy. Without a script the bytes go on as they come. With
-- one they go on decoded, a line or an event at a time, in order, each when the script has seen it.
local ContentCoding = require("harness.lua.trace.content_coding")
local coroutines = require("harness.lua.core.coroutines")
local limits = require("harness.lua.core.limits")

---@class ForwarderOptions
---@field recorder Recorder
---@field injector? Injector
---@field channel Channel
---@field from Role
---@field framing "lines"|"events"|"whole"
---@field forward fun(bytes: string)
---@field disconnect fun(how: "cut"|"reset")

---@class Forwarder: ForwarderOptions
---@field coding? ContentCoding
---@field held string[] the pieces of a unit that is not complete
---@field size integer theirs
---@field tail string their last few bytes
---@field queue fun()[]
---@field is_busy? boolean
---@field was_dropped? boolean
local Forwarder = {}
Forwarder.__index = Forwarder

---@param options ForwarderOptions
---@return Forwarder
function Forwarder.new(options)
  local self = setmetatable(options --[[@as Forwarder]], Forwarder)
  self.held, self.size, self.tail, self.queue = {}, 0, "", {}
  self.coding = ContentCoding.recording(self.recorder, self.channel, self.from, function(decoded)
    self:take(decoded)
  end)
  return self
end

---Does something once all that came before it has gone on.
---@param action fun()
function Forwarder:in_turn(action)
  if not self.injector then
    return action()
  end
  table.insert(self.queue, action)
  if not self.is_busy then
    self.is_busy = true
    coroutines.spawn(function()
      while self.queue[1] do
        table.remove(self.queue, 1)()
      end
      self.is_busy = false
    end)
  end
end

---@param unit string the original, whose other fields an event keeps
---@param text string
---@return string
function Forwarder:reframe(unit, text)
  if self.framing ~= "events" then
    return self.framing == "lines" and text .. "\n" or text
  end
  local lines = {}
  for line in unit:gmatch("[^\r\n]+") do
    lines[#lines + 1] = not line:find("^data") and line or nil
  end
  lines[#lines + 1] = "data: " .. text:gsub("\n", "\ndata: ")
  return table.concat(lines, "\n") .. "\n\n"
end

---Records a unit, and queues it for the script with the message that it completed.
---@param unit string
---@param record fun()
function Forwarder:submit(unit, record)
  local message
  self.channel.on_message = function(completed)
    message = completed
  end
  record()
  self:in_turn(function()
    local replacement = assert(self.injector):pass(message, self.disconnect)
    self.was_dropped = replacement == false
    if not self.was_dropped then
      self.forward(replacement and self:reframe(unit, replacement) or unit)
    end
  end)
end

---@param bytes string
---@param from integer where to look from
---@return integer? last the end of the first unit that is completed there
function Forwarder:unit_end(bytes, from)
  if self.framing ~= "events" then
    return self.framing == "lines" and bytes:find("\n", from, true) or nil
  end
  for line_ends, after in bytes:gmatch("([\r\n]+)()", from) do
    if #line_ends:gsub("\r\n", "\n") > 1 then
      return after - 1
    end
  end
end

---@param piece string
function Forwarder:hold(piece)
  self.held[#self.held + 1], self.size = piece, self.size + #piece
  limits.demand("limit_message_bytes", self.size, "the size of a message")
end

---@return string unit what was held
function Forwarder:release()
  local unit = table.concat(self.held)
  self.held, self.size = {}, 0
  return unit
end

---@param bytes string
function Forwarder:feed(bytes)
  if not self.injector then
    self.forward(bytes)
  end
  if not self.coding then
    return self:take(bytes)
  end
  self.coding:feed(bytes)
  if self.injector and self.channel[self.from].is_unreadable then
    self.disconnect("cut")
  end
end

---@param bytes string decoded
function Forwarder:take(bytes)
  if not self.injector then
    self.recorder:bytes("data", self.channel, self.from, bytes)
    return
  end
  -- The blank line that ends an event may have begun in the bytes before.
  local text, taken = self.tail .. bytes, #self.tail
  local last = self:unit_end(text, 1)
  while last do
    self:hold(text:sub(taken + 1, last))
    local unit = self:release()
    self:submit(unit, function()
      self.recorder:bytes("data", self.channel, self.from, unit)
    end)
    taken, last = last, self:unit_end(text, last + 1)
  end
  self:hold(text:sub(taken + 1))
  self.tail = text:sub(#text - math.min(self.size, 3) + 1)
end

---@param how string
---@param detail string
---@param conclude fun() done when everything has gone on
function Forwarder:finish(how, detail, conclude)
  if self.coding then
    self.coding:feed("", true)
  end
  local rest = self:release()
  local function record()
    self.recorder:bytes("data", self.channel, self.from, rest)
    self.recorder:ending(self.channel, self.from, how, detail)
  end
  if self.injector then
    self:submit(rest, record)
  else
    record()
  end
  self:in_turn(conclude)
end

return Forwarder
