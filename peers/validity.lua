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

---For `on_peer_message`: keeps in a rule's state that the other side has sent a malformed message.
---@param check Check
---@param message Message
function validity.note_malformed(check, message)
  if validity.is_malformed(message) then
    check.state[message.channel.conversation] = true
  end
end

return validity
