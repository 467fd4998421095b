local driven = require("scenarios.lib.driven")
local held_calls = require("scenarios.lib.held_calls")
local traffic = require("scenarios.lib.traffic")

local ID = "lifecycle:close:ends-calls"

return scenario {
  title = "The application closes the client while a call is under way",
  since = "2024-11-05",
  added = 3,
  circumstances = false,
  checks = { ID },
  run = function(t)
    driven(t, "close the client and keep its process running")
    local server, connection = held_calls.setting(t)
    local outcome, call = held_calls.start(t, server, connection)

    connection:close()

    local function is_connected()
      return call.http and call:is_open()
    end
    t:wait(function()
      return outcome.report and not is_connected()
    end, traffic.grace_ms(t))
    t:check(ID, call, outcome)
      :that(outcome.report, "an error for the caller", "it is still waiting")
      :that(not is_connected(), "the call is cancelled, or its connection closed", "it stayed open")
  end,
}
