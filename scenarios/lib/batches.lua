-- For scenarios that send a server a JSON-RPC batch.
local json = require("native.json")
local values = require("harness.lua.core.values")

local batches = {}

---@param client Client
---@param methods string[] of requests and notifications that take no params
---@param ids? any[] by default, each is made from its place
---@return Call
function batches.send(client, methods, ids)
  local members = json.array()
  for i, method in ipairs(methods) do
    local id = not method:find("^notifications/") and (ids and ids[i] or "batched-" .. i) or nil
    members[i] = { jsonrpc = "2.0", id = id, method = method, params = client:stamp(method, {}, {}) }
  end
  return client:transmit(members, { deliberate = true })
end

---@param batch Call
---@param kind "result"|"error"
---@return Message[] responses of that kind so far
function batches.answers(batch, kind)
  return values.filter(batch.messages, function(message)
    return message.kind == kind
  end)
end

return batches
