-- Servers that get progress wrong.
local fault = require("peers.reference.faults.fault")
local protocol = require("harness.lua.mcp.protocol")
local serving = require("peers.reference.faults.serving")

local PROGRESS = "notifications/progress"
local TOKENS = "server/progress/tokens"
local WITHDRAWN = "server/cancellation/withdrawn"

return {
  fault(
    "progress:token:accepted",
    "takes only strings for progress tokens",
    "server/progress/any-request",
    serving.method("resources/read", function(usual, call)
      if math.type(call.meta.progressToken) then
        return call:error(protocol.INVALID_PARAMS)
      end
      usual(call)
    end)
  ),
  {
    requirement = "progress:report:known-token",
    name = "turns each token into a string",
    scenario = TOKENS,
    apply = serving.sending(PROGRESS, function(params)
      params.progressToken = tostring(params.progressToken)
    end),
  },
  fault(
    "progress:report:known-token",
    "reports by the request's id when there is no token",
    TOKENS,
    serving.method("tools/call", function(usual, call)
      call.meta.progressToken = call.meta.progressToken or ("request " .. call.id)
      usual(call)
    end)
  ),
  {
    requirement = "progress:report:rises",
    name = "reports the same value twice",
    scenario = TOKENS,
    apply = serving.sending(PROGRESS, function(params)
      params.progress = math.min(params.progress, 50)
    end),
  },
  fault(
    "progress:report:stops-at-response",
    "reports its last step after the response",
    TOKENS,
    serving.method("tools/call", function(usual, call)
      usual(call)
      if call.meta.progressToken then
        call:notify(PROGRESS, { progressToken = call.meta.progressToken, progress = 101 })
      end
    end)
  ),
  fault(
    "progress:token:valid-from-server",
    "asks for progress with a fraction",
    WITHDRAWN,
    serving.sending("ping", function(params)
      params._meta.progressToken = 0.5
    end)
  ),
  {
    name = "reports no progress",
    scenario = "server/progress",
    transport = "stdio",
    apply = serving.sending(PROGRESS, function()
      return false
    end),
  },
  {
    name = "reports progress in fractions, with no total",
    scenario = "server/progress",
    transport = "stdio",
    apply = serving.sending(PROGRESS, function(params)
      params.progress, params.total = params.progress / 1000 - 1, nil
    end),
  },
  {
    requirement = "progress:report:any-token",
    name = "takes the token 0 for none",
    scenario = TOKENS,
    transport = "stdio",
    stalls = true,
    apply = serving.sending(PROGRESS, function(params)
      if params.progressToken == 0 then
        return false
      end
    end),
  },
}
