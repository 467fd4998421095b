-- Undoes the Content-Encoding of an HTTP body, piece by piece. The first bytes decide how, and not the
-- label: a transcript keeps the label above a body that is already decoded, and a label may be false.
local inflate = require("native.inflate")
local values = require("harness.lua.core.values")

local INFLATED = { gzip = true, ["x-gzip"] = true, deflate = true }
local MOST_LAYERS, TELLING_BYTES = 4, 16

-- Deflate grows at most a thousandfold, so the taker can apply its limit every few megabytes.
local SLICE_BYTES = 4096

---@class ContentCoding
---@field labels string[] in the order in which they were applied
---@field take fun(decoded: string)
---@field give_up fun(why: string) called once, after which nothing more is taken
---@field start string the first bytes, until they are enough to tell
---@field state? "plain"|"inflating"|"unreadable"
---@field inflater? Inflater
---@field inner? ContentCoding
local ContentCoding = {}
ContentCoding.__index = ContentCoding

---@param headers table<string, string> by lower-case name
---@return string[]
local function labels_in(headers)
  local labels = {}
  for label in (headers["content-encoding"] or ""):lower():gmatch("[^%s,]+") do
    labels[#labels + 1] = label ~= "identity" and #labels < MOST_LAYERS and label or nil
  end
  return labels
end

---@param labels string[]
---@param take fun(decoded: string)
---@param give_up fun(why: string)
---@return ContentCoding?
local function new(labels, take, give_up)
  local fields = { labels = labels, take = take, give_up = give_up, start = "" }
  return labels[1] and setmetatable(fields, ContentCoding)
end

---@param headers table<string, string> by lower-case name
---@param take fun(decoded: string)
---@param give_up fun(why: string)
---@return ContentCoding? coding nil if the head names none
function ContentCoding.of(headers, take, give_up)
  return headers["content-encoding"] and new(labels_in(headers), take, give_up)
end

---For live traffic, which is recorded decoded so that it can be masked.
---@param recorder Recorder
---@param channel Channel
---@param from Role
---@param take? fun(decoded: string) in place of recording it
---@return ContentCoding? coding nil if the head names none
function ContentCoding.recording(recorder, channel, from, take)
  return ContentCoding.of(channel[from].headers, take or function(decoded)
    recorder:bytes("data", channel, from, decoded)
  end, function(why)
    recorder:record({ event = "unreadable", channel = channel.id, from = from, detail = why })
  end)
end

---@param headers table<string, string> by lower-case name
---@return boolean whether each coding that the head names is one that can be undone
function ContentCoding.are_known(headers)
  return not values.filter(labels_in(headers), function(label)
    return not INFLATED[label]
  end)[1]
end

---@param start string
---@return boolean whether it begins as gzip or zlib data does
local function is_deflated(start)
  local first, second = start:byte(1, 2)
  return second ~= nil
    and (first == 0x1F and second == 0x8B or first & 0x8F == 8 and (first * 256 + second) % 31 == 0)
end

---@param start string whose last character may be cut
---@return boolean
local function is_text(start)
  local _, invalid_at = utf8.len(start)
  return not start:find("[\0-\8\11\12\14-\31]") and (not invalid_at or invalid_at > TELLING_BYTES - 3)
end

---@param why string
function ContentCoding:fail(why)
  self.state = "unreadable"
  self.give_up(
    ("Content-Encoding %s cannot be undone (%s)"):format(values.show(self.labels[#self.labels], 40), why)
  )
end

---@param start string
function ContentCoding:choose(start)
  if is_deflated(start) then
    self.state, self.inflater = "inflating", inflate.new()
    self.inner = new({ table.unpack(self.labels, 1, #self.labels - 1) }, self.take, self.give_up)
  elseif is_text(start) then
    self.state = "plain"
  else
    self:fail("the body is neither gzip, zlib's deflate nor text")
  end
end

---@param bytes string
function ContentCoding:inflate(bytes)
  for at = 1, #bytes, SLICE_BYTES do
    local decoded, problem = self.inflater:feed(bytes:sub(at, at + SLICE_BYTES - 1), math.huge)
    if not decoded then
      return self:fail(assert(problem))
    elseif self.inner then
      self.inner:feed(decoded)
    else
      self.take(decoded)
    end
  end
end

---@param bytes string
---@param is_last? boolean
function ContentCoding:feed(bytes, is_last)
  if not self.state then
    bytes = self.start .. bytes
    self.start = bytes:sub(1, TELLING_BYTES)
    if #bytes >= TELLING_BYTES or is_last then
      self:choose(self.start)
    end
  end
  if self.state == "plain" then
    self.take(bytes)
  elseif self.state == "inflating" then
    self:inflate(bytes)
  end
  if is_last and self.inner then
    self.inner:feed("", true)
  end
end

return ContentCoding
