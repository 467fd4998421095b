local SlowWork = require("scenarios.lib.slow_work")
local probes = require("scenarios.lib.probes")

local ID, NUMBER = "jsonrpc:id:type-matters", 900002

return scenario {
  title = "While a call with a number for its id runs, a request has that number as a string",
  since = "2024-11-05",
  added = 3,
  circumstances = false,
  checks = { ID },
  run = function(t)
    if t:stand_in(t:fixture("test_slow_tool")) then
      t:skip("needs the fixture test_slow_tool itself")
    end
    t:fixture("test_slow_tool_state")
    local client = t:client()
    local work = SlowWork.start(t, client, NUMBER)

    local twin = probes.follow_up(client, { id = tostring(NUMBER) })

    local check = t:check(ID, work.call, twin)
      :succeeded(twin, "the second request")
      :that(not work.call:is_over(), "the call goes on", work.call:describe())
    work.call:abort()
    if check.broken or work:state_after("running") == "stopped" then
      return
    end
    -- A server that stops no call at all breaks another requirement.
    local control = SlowWork.start(t, client, NUMBER + 1)
    control.call:abort()
    check:cite(work.asked, control.call):that(
      control:state_after("running") ~= "stopped",
      "the call can still be cancelled, as another can",
      "it ran on"
    )
  end,
}
