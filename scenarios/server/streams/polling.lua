local traffic = require("scenarios.lib.traffic")

local LONGEST_RETRY_MS = 10000

return scenario {
  title = "A tool closes its stream's connection, and the client comes back for the result",
  since = "2025-11-25",
  through = "2025-11-25",
  transport = "http",
  official = { "server-sse-polling" },
  checks = {
    "http:stream:ends-after-response",
    "stream:post:carries-response",
    "stream:post:primed",
    "stream:post:retry-before-close",
  },
  run = function(t)
    local params = { name = t:fixture("test_reconnection"), arguments = {} }

    local call = t:client():send("tools/call", params)
    call:wait_for(function()
      return call.retry_ms
    end)
    -- The wait that the server asks for does not count against it.
    call.timeout_ms = call.timeout_ms + math.min(call.retry_ms or 0, LONGEST_RETRY_MS)
    call:wait()

    if not call.outlet or call.retry_ms and call.retry_ms > LONGEST_RETRY_MS then
      t:skip(
        "needs test_reconnection to close its connection after an event id, with a retry of at most 10 s"
      )
    end
    t:check("stream:post:carries-response", call)
      :that(call.response, "the response on the resumed stream", call:describe())
    if call.response and t:catalogue_has(3) then
      local has_ended = t:wait(function()
        return call.ended
      end, traffic.grace_ms(t))
      t:check("http:stream:ends-after-response", call)
        :that(has_ended, "the resumed stream ends", "it stayed open")
    end
  end,
}
