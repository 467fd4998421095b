local SlowWork = require("scenarios.lib.slow_work")
local further = require("scenarios.lib.further")

-- A server may notice the loss only when it next writes.
local NEXT_REPORT_MS = 700

return scenario {
  title = "A client loses the connection of a running tool, and does not cancel it",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  checks = { "stream:post:outlives-connection" },
  run = function(t)
    t:fixture("test_slow_tool")
    t:fixture("test_slow_tool_state")
    local client = t:client()
    local work = SlowWork.start(t, client, "slow")

    work.call:disconnect()
    t:control(client:request("ping"))
    if further.is_due(t) then
      t:pause(t:scaled(NEXT_REPORT_MS))
    end
    local state = work:state()
    client:notify("notifications/cancelled", { requestId = work.call.id })

    t:check("stream:post:outlives-connection", work.call, work.asked)
      :value(state ~= "stopped", "the tool runs on", "its state is", state)
  end,
}
