local held_calls = require("scenarios.lib.held_calls")
local values = require("harness.lua.core.values")

-- How long a side may take to pass on what it has done.
local TELLING_MS = 500

---@param step TourStep
---@param options? RequestOptions
---@return Command slow once its request has been sent, or it has ended
local function begin_slow_call(step, options)
  local params = { name = "test_slow_tool", arguments = { key = "tour " .. math.random(1 << 30) } }
  local slow = step:send("tools/call", params, options)
  step.t:wait(function()
    return slow.report or step:seen("client", "request", "tools/call")[1]
  end)
  return slow
end

---@param step TourStep
---@return TourStepEnding?
local function call_again(step)
  local outcome = step:request("tools/call", { name = "test_simple_text", arguments = {} })
  if outcome.timed_out and step:seen("client", "request", "tools/call")[2] then
    return step.lacks("the server goes on with cancelled work, and takes no other call meanwhile")
  end
  return step:trouble_with(outcome)
end

---@param step TourStep
---@param request Message one that the application has cancelled
---@return TourStepEnding? ending nil if the client has told the server
local function check_told(step, request)
  local t = step.t
  local requirement = step.tour.capture.judge:requirement(held_calls.signal_of(t))
  local is_due = values.has(requirement.revisions, t.revision)
    and values.has(requirement.transports, t.transport)
  t:wait(function()
    return request.cancelled or request.response
  end, not is_due and t:scaled(TELLING_MS) or nil)
  if request.cancelled then
    return nil
  elseif request.response then
    return step.skips("needs test_slow_tool to run until it is cancelled")
  end
  local words = "the client did not tell the server of the cancellation"
  return is_due and { verdict = "fail", reason = words, side = "client", id = requirement.id }
    or step.lacks(words .. ", which it need not here")
end

---@type TourStepDeclaration
return {
  name = "cancellation",
  run = function(step)
    local t = step.t
    if not t:has("cancel") then
      return step.lacks("the client cannot cancel")
    elseif not step:has_fixture("test_slow_tool") then
      return step.skips("needs a server with the fixture test_slow_tool")
    end
    local slow = begin_slow_call(step, { progress = true })
    slow = values.get(slow.report, "message", "unsupported") and begin_slow_call(step) or slow
    -- Progress shows that the server has begun.
    t:wait(function()
      return slow.report or step:seen("server", "notification", "notifications/progress")[1]
    end, t:scaled(TELLING_MS))
    local request = step:seen("client", "request", "tools/call")[1]
    if slow.report or not request then
      return step:trouble_with(slow:wait()) or step.skips("needs test_slow_tool to run until it is cancelled")
    end

    return step:trouble_with(step:cancel(slow))
      or check_told(step, request)
      or step:has_fixture("test_simple_text") and call_again(step)
      or nil
  end,
}
