local event_loop = require("native.io")
local sessions = require("scenarios.lib.sessions")

local TIMER_TOLERANCE = 0.9

-- A fixed delay of the client's own falls short of a retry that is this much longer than its last wait.
local GROWTH = 1.5

---@param t Context
---@param retry_ms integer
---@return Command outcome
---@return ServerCall? resumption
---@return number? waited_ms if the client came back, and not too early
local function suspend_call(t, retry_ms)
  local server = t:server { standalone = false }
  local closed_at, waited_ms
  server:on("GET", function(get)
    waited_ms = waited_ms or get.headers["last-event-id"] and closed_at and event_loop.now() - closed_at
    get:default()
  end)

  local outcome, resumption = sessions.interrupted_call(t, server, function(_, stream)
    stream:prime()
    closed_at = event_loop.now()
    stream:suspend(retry_ms)
  end)

  local has_waited = waited_ms and waited_ms >= retry_ms * TIMER_TOLERANCE
  if waited_ms then
    t:check("stream:resume:waits-for-retry", resumption)
      :that(has_waited, ("a wait of %d ms"):format(retry_ms), ("%.0f ms"):format(waited_ms))
  end
  return outcome, resumption, has_waited and waited_ms or nil
end

return scenario {
  title = "The server closes a call's connection with a retry field, and keeps the result for a GET",
  since = "2025-11-25",
  through = "2025-11-25",
  transport = "http",
  official = { "sse-retry" },
  checks = { "stream:resume:names-last-event", "stream:resume:reconnects", "stream:resume:waits-for-retry" },
  run = function(t)
    local outcome, resumption, waited_ms = suspend_call(t, math.floor(t:setting("sse_retry_ms")))

    t:check("stream:resume:reconnects")
      :that(resumption, "a GET that resumes the stream", "none")
      :succeeded(outcome)
    if waited_ms and not t.by_hand then
      suspend_call(t, math.ceil(waited_ms * GROWTH))
    end
  end,
}
