-- Request ids that are legal, and awkward all the same.
local mirroring = require("peers.mirroring")
local validity = require("peers.validity")

local ids = {}

---Those that careless code takes for absent, or changes on the way.
ids.AWKWARD =
  { 0, -1, 1 << 31, (1 << 53) - 1, "", "9001", "null", 'a "b"\\\n\u{E9}\u{1F426}', ("x"):rep(1024) }

---Integers that a double cannot hold.
ids.LARGE = { (1 << 53) + 1, math.maxinteger }

---@param id any
---@return boolean whether JSON lets a receiver round or refuse it
function ids.is_large(id)
  return mirroring.is_unsafe_integer(id)
end

---@param id any
---@return boolean whether every receiver has to read it as it is
function ids.is_readable(id)
  return validity.is_id(id) and not ids.is_large(id)
end

---@param message Message
---@return boolean whether its receiver need not take it for what it was meant to be
function ids.may_be_misread(message)
  return validity.is_malformed(message) or message.kind == "request" and ids.is_large(message.id)
end

return ids
