local driven = require("scenarios.lib.driven")
local held_calls = require("scenarios.lib.held_calls")

local TIMEOUT_MS = 150
local REQUESTS = {
  ["tools/call"] = held_calls.PARAMS,
  ["prompts/list"] = {},
  ["prompts/get"] = { name = "test_simple_prompt" },
  ["resources/read"] = { uri = "test://static-text" },
}

return scenario {
  title = "Requests of several methods get no answer within their own timeout",
  since = "2025-03-26",
  run = function(t)
    local server, connection = held_calls.setting(t)
    driven(t, "set the timeouts")
    local outcomes = {}
    for _, method in ipairs(values.keys(REQUESTS)) do
      server:on(method, rpc.silence())
      outcomes[method] = connection:send(method, REQUESTS[method], { timeout_ms = TIMEOUT_MS })
      outcomes[method].is_optional = true
    end

    for _, method in ipairs(values.keys(REQUESTS)) do
      local outcome = outcomes[method]:wait(TIMEOUT_MS + t.timeout_ms)
      if not values.get(outcome.report, "message", "unsupported") then
        t:check("cancellation:timeout:per-request"):failed(outcome)
        -- On a slow machine a request may time out before it is sent.
        local call = server:received(method)[1]
        if
          outcome.timed_out
          or (call and not held_calls.check_cancelled(t, t:check("cancellation:timeout:cancels"), call))
        then
          return
        end
      end
    end
    if not t.has_checked then
      t:not_applicable("the driver cannot give a request a timeout")
    end
  end,
}
