-- Where mutations take hold of the reference server's input requests, in either era.
local edits = require("peers.reference.faults.edits")
local input_flow = require("peers.server.input_flow")
local values = require("harness.lua.core.values")

local asking = {}

---@param method string
---@param edit fun(params: table)
---@return fun()
function asking.edited(method, edit)
  return edits.server_sends(function(message)
    for _, request in pairs(values.get(message.result, "inputRequests") or { message }) do
      if request.method == method then
        edit(request.params)
      end
    end
  end)
end

---Overlooks that a capability is missing, provided that the client declared the one given.
---@param declared? string
---@return fun()
function asking.regardless(declared)
  return edits.wrapping(input_flow, "lacking", function(original, call, requests)
    return declared and not call.message:capabilities("client")[declared] and original(call, requests) or nil
  end)
end

asking.takes_any_answer = edits.wrapping(input_flow, "is_valid", function(_, _, answer)
  return answer ~= nil
end)

return asking
