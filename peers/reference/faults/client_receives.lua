-- For mutations that step in before the reference client deals with a message.
local cancellation = require("peers.reference.layers.cancellation")
local edits = require("peers.reference.faults.edits")

---@param method? string nil for responses
---@param act fun(application: Application, message: Message, usual: fun())
---@return fun()
return function(method, act)
  return edits.wrapping(cancellation, "receive", function(original, application, proceed, message)
    local function usual()
      original(application, proceed, message)
    end
    if message.method == method then
      act(application, message, usual)
    else
      usual()
    end
  end)
end
