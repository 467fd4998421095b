local event_loop = require("native.io")
local driven = require("scenarios.lib.driven")
local held_calls = require("scenarios.lib.held_calls")

local REPORTS_PER_TIMEOUT = 6

---Reports progress until the call has an outcome, or is long overdue.
---@param t Context
---@param outcome Command
---@param call ServerCall
---@param timeout_ms integer
---@return boolean kept_pace whether no gap was so long that a timer which progress resets could run out
local function report_until_over(t, outcome, call, timeout_ms)
  local latest = t.recorder.began + outcome.sent.ms
  local deadline, done, longest_gap = event_loop.now() + timeout_ms + t.timeout_ms, 0, 0
  repeat
    done = done + 1
    if call:is_open() then
      held_calls.report(call, done)
    end
    longest_gap, latest = math.max(longest_gap, event_loop.now() - latest), event_loop.now()
    t:pause(timeout_ms / REPORTS_PER_TIMEOUT)
  until outcome.report or event_loop.now() > deadline
  return math.max(longest_gap, event_loop.now() - latest) < timeout_ms / 2
end

return scenario {
  title = "A call with a timeout gets progress for ever, and no answer",
  since = "2025-03-26",
  checks = { "cancellation:timeout:cancels", "cancellation:timeout:despite-progress" },
  run = function(t)
    driven(t, "set the timeout")
    local server, connection = held_calls.setting(t)
    for _, timeout_ms in ipairs(held_calls.timeouts(t)) do
      local outcome, call =
        held_calls.try(t, server, connection, { progress = true, timeout_ms = timeout_ms })
      if call and call.meta.progressToken == nil then
        t:skip("needs a client that asks for progress")
      elseif call and (report_until_over(t, outcome, call, timeout_ms) or not outcome.report) then
        local check = t:check("cancellation:timeout:despite-progress", call):failed(outcome:wait(0))
        if not check.broken and t:catalogue_has(3) then
          held_calls.check_cancelled(t, t:check("cancellation:timeout:cancels"), call)
        end
        return
      elseif not outcome.report then
        break
      end
    end
    t:arrived(server:received("tools/call")[1])
    t:skip("needs a longer --timeout, for progress to keep ahead of the client's timer")
  end,
}
