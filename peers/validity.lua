-- Whether a receiver can be expected to make sense of a message.
local values = require("harness.runtime.values")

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

return validity
