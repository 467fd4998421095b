-- Servers that complete arguments in the wrong way.
local edits = require("peers.reference.faults.edits")
local fault = require("peers.reference.faults.fault")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local serving = require("peers.reference.faults.serving")
local values = require("harness.lua.core.values")

local COMPLETE = "completion/complete"
local UNDECLARED = "server/capabilities/undeclared-features"
local NO_VALUES = { completion = { values = json.array() } }

local function suggesting(count)
  return edits.server_results(COMPLETE, function(result)
    result.completion.total = count
    for i = 1, count do
      result.completion.values[i] = "value " .. i
    end
  end)
end

return {
  fault(
    "completion:capability:declared",
    "completes without saying so",
    UNDECLARED,
    serving.hiding("completions")
  ),
  fault(
    "completion:complete:answered",
    "declares completions and lacks the method",
    "server/completion/complete",
    serving.without_method(COMPLETE)
  ),
  fault(
    "completion:complete:answered",
    "refuses a context",
    "server/completion/complete",
    serving.method(COMPLETE, function(usual, call)
      call.params.argument = not call.params.context and call.params.argument or nil
      usual(call)
    end)
  ),
  fault(
    "completion:result:at-most-100",
    "suggests 101 values",
    "server/completion/complete",
    suggesting(101)
  ),
  fault(
    "completion:request:validated",
    "completes for any kind of reference",
    "server/completion/refusals",
    serving.never_refusing(COMPLETE, NO_VALUES, function(params)
      return values.get(params.ref, "type") == "ref/other"
    end)
  ),
  fault(
    "completion:request:standard-errors",
    "has no values for an unknown prompt",
    "server/completion/refusals",
    serving.never_refusing(COMPLETE, NO_VALUES, function(params)
      return values.get(params.ref, "name") == "mcpspar-absent"
    end)
  ),
  fault(
    "completion:request:standard-errors",
    "refuses the undeclared method as invalid",
    UNDECLARED,
    function()
      serving.lacking("completions")()
      serving.recoding(COMPLETE, protocol.METHOD_NOT_FOUND, protocol.INVALID_REQUEST)()
    end
  ),
  {
    name = "suggests 100 values",
    scenario = "server/completion",
    transport = "stdio",
    apply = suggesting(100),
  },
  fault(
    "completion:result:counts-agree",
    "says that a part of the matches is all",
    "server/completion/complete",
    edits.server_results(COMPLETE, function(result)
      result.completion.total = 150
    end)
  ),
}
