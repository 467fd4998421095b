local Flow = require("peers.oauth.flow")
local driven = require("scenarios.lib.driven")
local oauth = require("scenarios.lib.oauth")
local traffic = require("scenarios.lib.traffic")
local work = require("scenarios.lib.work")

local CALL = { name = "test_simple_text", arguments = {} }

-- The audit sees whether each has the token.
return scenario {
  title = "An authorized client answers a ping, cancels a call and resumes a stream",
  since = "2025-11-25",
  through = "2025-11-25",
  transport = "http",
  needs = { "oauth" },
  added = 3,
  run = function(t)
    driven(t, "cancel a call")
    local flow = Flow.new(t, {})
    local connection = work.begin(t, flow.server, { credentials = flow.credentials })
    flow.server:once("tools/call", function(call)
      call:ask("ping", {})
      call:default()
    end)
    local pinged = work.call(connection)

    if pinged.ok and t:has("cancel") then
      flow.server:once("tools/call", rpc.silence())
      local held = connection:send("tools/call", CALL)
      t:arrived(flow.server:await("tools/call", 2))
      held:cancel()
      held:wait()
      work.call(connection)
    end

    if pinged.ok then
      flow.server:once("tools/call", function(call)
        local stream = call:make_resumable()
        stream:prime()
        stream:suspend(1)
        call:default()
      end)
      local suspended = connection:send("tools/call", CALL)
      t:wait(function()
        return suspended.report
      end, traffic.grace_ms(t))
    end

    oauth.audit(t, flow)
  end,
}
