-- The grammars of _meta: its keys, W3C Trace Context and W3C Baggage. Each test takes time in
-- proportion to its text.
local protocol = require("harness.lua.mcp.protocol")

local meta = {}

---Nearly every key is one of these.
local RESERVED = {}
for _, key in pairs(protocol.META) do
  RESERVED[key] = true
end

meta.TRACE_KEYS = { "traceparent", "tracestate", "baggage" }

local MOST_STATES, LONGEST_STATE_PART = 32, 256
local HEX = "[0-9a-f]"
local PARENT = ("^(%s)%%-(%s)%%-(%s)%%-%s(.*)"):format(HEX:rep(2), HEX:rep(32), HEX:rep(16), HEX:rep(2))

---@param key string
---@return boolean
function meta.is_key(key)
  if RESERVED[key] then
    return true
  end
  local prefix, name = key:match("^([^/]*)/(.*)")
  for label in (prefix and prefix .. "." or ""):gmatch("([^.]*)%.") do
    if not label:find("^%a[%w-]*$") or label:sub(-1) == "-" then
      return false
    end
  end
  name = name or key
  return name == "" or (name:find("^%w[%w._-]*$") and name:sub(-1):find("%w")) ~= nil
end

---@param text string
---@param separator string
---@return string[] parts without the white space around them
local function split(text, separator)
  local parts = {}
  for part in (text .. separator):gmatch(("([^%s]*)%s"):format(separator, separator)) do
    parts[#parts + 1] = part:find("[^ \t]") and part:match("^[ \t]*(.*[^ \t])") or ""
  end
  return parts
end

---A later version may add fields.
---@param text string
---@return boolean
function meta.traceparent(text)
  local version, trace, parent, rest = text:match(PARENT)
  if not version or version == "ff" or not trace:find("[^0]") or not parent:find("[^0]") then
    return false
  end
  return rest == "" or (version ~= "00" and rest:sub(1, 1) == "-")
end

---@param text string
---@return boolean
function meta.tracestate(text)
  local count = 0
  for _, member in ipairs(split(text, ",")) do
    local key, value = member:match("^([%l%d][%l%d_*/@-]*)=([ -<>-~]+)$")
    count = count + (key and 1 or 0)
    if member ~= "" and (not key or #key > LONGEST_STATE_PART or #value > LONGEST_STATE_PART) then
      return false
    end
  end
  return count <= MOST_STATES
end

---@param pair string
---@param needs_value boolean
---@return boolean
local function is_baggage_pair(pair, needs_value)
  local rest = pair:match("^[%w!#$%%&'*+.^_`|~-]+[ \t]*(.*)")
  local value = rest and rest:match("^=[ \t]*(.*)")
  return value and not value:find("[^!#-Z%[%]%^_-~]") or (rest == "" and not needs_value)
end

---@param text string
---@return boolean
function meta.baggage(text)
  for _, member in ipairs(text == "" and {} or split(text, ",")) do
    for place, pair in ipairs(split(member, ";")) do
      if not is_baggage_pair(pair, place == 1) then
        return false
      end
    end
  end
  return true
end

return meta
