local event_loop = require("native.io")
local further = require("scenarios.lib.further")
local sessions = require("scenarios.lib.sessions")

local TIMER_TOLERANCE = 0.9

-- A fixed delay of the client's own falls short of a retry that is this much longer than its last wait.
local GROWTH = 1.5
-- Two waits have to fit in the time that a call gets, with room for a client that backs off.
local MOST_OF_TIMEOUT = 0.2

---@param t Context
---@param retry_ms integer
---@param is_twice? boolean the resumed connection is closed too, and the retry of the first still holds
---@return Command outcome
---@return ServerCall? resumption the last that was due
---@return number? waited_ms if the client came back, and not too early
local function suspend_call(t, retry_ms, is_twice)
  local server = t:server { standalone = false, timeout_ms = t.timeout_ms // 3 }
  local closed_at, waited_ms
  server:on("GET", function(get)
    if get.headers["last-event-id"] and closed_at then
      waited_ms, closed_at = math.min(waited_ms or math.huge, event_loop.now() - closed_at), nil
    end
    get:default()
  end)
  local function suspend(_, stream)
    stream:prime()
    if t:catalogue_has(3) then
      -- The latest retry is the one that counts.
      stream.exchange:write("retry: 1\n\n")
    end
    closed_at = event_loop.now()
    stream:suspend(retry_ms)
  end
  local function close_again(call, stream)
    local answer = call:ask("ping")
    t:check("jsonrpc:request:client:answered", answer)
      :that(answer, "an answer to a ping on the resumed stream", "none")
    stream:emit("data: \n")
    -- An event with no id leaves the last one as it was.
    stream.exchange:write('data: {"jsonrpc":"2.0","method":"notifications/tools/list_changed"}\n\n')
    closed_at = event_loop.now()
    stream.exchange:finish()
  end

  local outcome, resumption = sessions.interrupted_call(t, server, suspend, is_twice and close_again or nil)

  local has_waited = waited_ms and waited_ms >= retry_ms * TIMER_TOLERANCE
  if waited_ms then
    t:check("stream:resume:waits-for-retry", resumption)
      :that(has_waited, ("a wait of %d ms"):format(retry_ms), ("%.0f ms"):format(waited_ms))
  end
  return outcome, resumption, has_waited and waited_ms or nil
end

---@param t Context
local function resume_to_error(t)
  local outcome, resumption = sessions.interrupted_call(
    t,
    t:server { standalone = false },
    function(call, stream)
      stream:prime()
      stream:suspend(1)
      local last_id = stream:event_id(#stream.events)
      call.deliberate = true
      call:error(protocol.INVALID_PARAMS)
      return last_id
    end
  )
  t:check("stream:resume:reconnects", resumption, outcome)
    :that(not outcome.timed_out, "an error on the resumed stream ends the call", outcome:describe())
end

return scenario {
  title = "The server closes a call's connection with a retry field, and keeps the result for a GET or for a second",
  since = "2025-11-25",
  through = "2025-11-25",
  transport = "http",
  official = { "sse-retry" },
  checks = {
    "jsonrpc:request:client:answered",
    "stream:resume:names-last-event",
    "stream:resume:reconnects",
    "stream:resume:waits-for-retry",
  },
  run = function(t)
    local outcome, resumption, waited_ms = suspend_call(t, math.floor(t:setting("sse_retry_ms")))

    local check = t:check("stream:resume:reconnects")
      :that(resumption, "a GET that resumes the stream", "none")
      :succeeded(outcome)
    if waited_ms and not t.by_hand then
      local retry_ms = math.ceil(waited_ms * GROWTH)
      local is_twice = t:catalogue_has(3) and retry_ms <= t.timeout_ms * MOST_OF_TIMEOUT
      outcome, resumption = suspend_call(t, retry_ms, is_twice)
      if is_twice then
        check:that(resumption, "a second GET that resumes the stream", "none"):succeeded(outcome)
      end
    end
    if further.is_due(t) and not t.has_failed_check then
      resume_to_error(t)
    end
  end,
}
