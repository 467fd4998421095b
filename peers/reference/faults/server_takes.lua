-- For mutations that step in before the reference server deals with a call.
local ServerCall = require("peers.server.call")
local edits = require("peers.reference.faults.edits")

---@param act fun(call: ServerCall): any true if it has dealt with the call
---@return fun()
return function(act)
  return edits.wrapping(ServerCall, "default", function(original, call)
    if not act(call) then
      original(call)
    end
  end)
end
