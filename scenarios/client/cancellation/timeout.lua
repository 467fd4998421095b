local driven = require("scenarios.lib.driven")
local event_loop = require("native.io")
local held_calls = require("scenarios.lib.held_calls")

local REQUESTS = {
  ["tools/call"] = held_calls.PARAMS,
  ["prompts/list"] = {},
  ["prompts/get"] = { name = "test_simple_prompt" },
  ["resources/read"] = { uri = "test://static-text" },
}
-- The timeout of an HTTP library may end with the head of the response.
local BEGUN_AS = { ["prompts/get"] = "text/event-stream", ["prompts/list"] = "application/json" }
-- A timer has to stop with its request, whichever way that ends.
local ANSWERED = {
  ["resources/templates/list"] = rpc.deliberate(),
  ["resources/list"] = rpc.error(protocol.INTERNAL_ERROR),
}

---@param t Context
---@param server Server
---@param connection Command
---@param methods string[]
---@param timeout_ms integer
---@return string[] unsent those that timed out before they reached the server; none once a check has failed
local function let_time_out(t, server, connection, methods, timeout_ms)
  local outcomes, held, unsent = {}, {}, {}
  for i, method in ipairs(methods) do
    server:on(
      method,
      rpc.deliberate(function(call)
        -- The client may have made such a request by itself just before.
        held[method] = call
        if call.http and not call.sse and BEGUN_AS[method] and t:catalogue_has(3) then
          call.http:begin(200, { ["Content-Type"] = BEGUN_AS[method] })
        end
      end)
    )
    outcomes[i] = connection:send(method, REQUESTS[method], { timeout_ms = timeout_ms })
    outcomes[i].is_optional = true
  end
  for i, method in ipairs(methods) do
    local outcome = outcomes[i]:wait(timeout_ms + t.timeout_ms)
    if not values.get(outcome.report, "message", "unsupported") then
      t:check("cancellation:timeout:per-request"):failed(outcome)
      local call = held[method]
      if
        outcome.timed_out
        or (call and not held_calls.check_cancelled(t, t:check("cancellation:timeout:cancels"), call))
      then
        return {}
      end
      unsent[#unsent + 1] = not call and method or nil
    end
  end
  return unsent
end

return scenario {
  title = "Requests of several methods get no answer within their own timeout",
  since = "2025-03-26",
  checks = {
    "cancellation:notice:names-own-request",
    "cancellation:timeout:cancels",
    "cancellation:timeout:per-request",
  },
  run = function(t)
    driven(t, "set the timeouts")
    local server, connection = held_calls.setting(t)
    local methods = values.keys(REQUESTS)
    local timeouts = held_calls.timeouts(t)
    local answered = {}
    for _, method in ipairs(t:catalogue_has(3) and values.keys(ANSWERED) or {}) do
      server:on(method, ANSWERED[method])
      local began = event_loop.now()
      connection:try(method, {}, { timeout_ms = timeouts[1] })
      answered[#answered + 1] = event_loop.now() - began < timeouts[1] and server:received(method)[1] or nil
    end
    for _, timeout_ms in ipairs(timeouts) do
      methods = let_time_out(t, server, connection, methods, timeout_ms)
    end
    if not t.has_checked then
      t:not_applicable("the driver cannot give a request a timeout")
    end
    for _, call in ipairs(answered) do
      local notice = held_calls.notice_for(call)
      t:check("cancellation:notice:names-own-request", call, notice)
        :that(not notice, "no cancellation of a request that was answered in time", "one")
    end
  end,
}
