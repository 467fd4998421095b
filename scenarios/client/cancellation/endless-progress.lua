local driven = require("scenarios.lib.driven")
local held_calls = require("scenarios.lib.held_calls")
local hub = require("native.io")

local TIMEOUT_MS, STEP_MS = 150, 25

return scenario {
  title = "A call with a timeout gets progress for ever, and no answer",
  since = "2025-03-26",
  run = function(t)
    local server, connection = held_calls.setting(t)
    driven(t, "set the timeout")
    local outcome, call =
      held_calls.start(t, server, connection, { progress = true, timeout_ms = TIMEOUT_MS })
    if call.meta.progressToken == nil then
      t:skip("needs a client that asks for progress")
    end

    local deadline, done = hub.now() + TIMEOUT_MS + t.timeout_ms, 0
    while not outcome.report and hub.now() < deadline do
      done = done + 1
      if call:is_open() then
        held_calls.report(call, done)
      end
      t:pause(STEP_MS)
    end

    t:check("cancellation:timeout:despite-progress", call):failed(outcome:wait(0))
  end,
}
