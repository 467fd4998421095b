local further = require("scenarios.lib.further")
local mrtr = require("scenarios.lib.mrtr")

local ID = "mrtr:retry:no-leak"

---@param t Context
---@param server Server
---@param connection Command
---@param state string
---@param ending Reply to the retry
---@return ServerCall later
local function call_twice(t, server, connection, state, ending)
  server:once("tools/call", function(call)
    server:once("tools/call", ending)
    mrtr.asks({ inputRequests = mrtr.ASK, requestState = state })(call)
  end)
  connection:request("tools/call", mrtr.PARAMS["tools/call"])
  local attempts = #server:received("tools/call")
  connection:request("tools/call", mrtr.PARAMS["tools/call"])
  return t:arrived(server:received("tools/call")[attempts + 1])
end

return scenario {
  title = "A call that needed input is followed by one that needs none",
  needs = { "input-auto", "elicitation" },
  official = { "sep-2322-client-request-state" },
  checks = { ID },
  run = function(t)
    local server = t:server()
    local connection = mrtr.connect(t, server)
    call_twice(t, server, connection, "first", function(call)
      call:default()
    end)

    -- To the rules, this would look like the same retry once more.
    if further.is_due(t) then
      local later = call_twice(t, server, connection, "second", rpc.error(protocol.INTERNAL_ERROR))
      t:check(ID, later)
        :equal(later.params.requestState, nil, "in a new call after a failed one, requestState")
        :equal(next(values.object(later.params.inputResponses)), nil, "an answer to")
    end
  end,
}
