-- Whether a receiver can be expected to make sense of a message.
local mirroring = require("harness.lua.mcp.mirroring")
local values = require("harness.lua.core.values")

local validity = {}

---@param id any
---@return boolean
function validity.is_id(id)
  return type(id) == "string" or values.is_integer(id)
end

---@param message Message
---@return boolean
function validity.is_malformed(message)
  local value = message.value
  return message.kind == "invalid"
    or value.jsonrpc ~= "2.0"
    or (message.kind == "request" and not validity.is_id(message.id))
    or (value.params ~= nil and not values.is_object(value.params))
end

---@param id any
---@return boolean whether JSON lets a receiver round or refuse it
function validity.is_large_id(id)
  return mirroring.is_unsafe_integer(id)
end

---@param id any
---@return boolean whether every receiver has to read it as it is
function validity.is_readable_id(id)
  return validity.is_id(id) and not validity.is_large_id(id)
end

---@param message Message
---@return boolean whether its receiver need not take it for what it was meant to be
function validity.may_be_misread(message)
  return validity.is_malformed(message) or message.kind == "request" and validity.is_large_id(message.id)
end

return validity
