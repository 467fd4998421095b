-- How long a side may take to pass on what it has done.
local TELLING_MS = 500

---@param step TourStep
---@return StepEnding?
local function call_again(step)
  local outcome = step:request("tools/call", { name = "test_simple_text", arguments = {} })
  if outcome.timed_out and step:seen("client", "request", "tools/call")[2] then
    return step.lacks("the server goes on with cancelled work, and takes no other call meanwhile")
  end
  return step:trouble_with(outcome)
end

---@type StepDeclaration
return {
  name = "cancellation",
  run = function(step)
    local t = step.t
    if not t:has("cancel") then
      return step.lacks("the client cannot cancel")
    elseif not step:has_fixture("test_slow_tool") then
      return step.skips("needs a server with the fixture test_slow_tool")
    end
    local params = { name = "test_slow_tool", arguments = { key = "tour " .. math.random(1 << 30) } }
    local slow = step:send("tools/call", params, { progress = true })
    t:wait(function()
      return slow.report or step:seen("client", "request", "tools/call")[1]
    end)
    -- Progress shows that the server has begun.
    t:wait(function()
      return slow.report or step:seen("server", "notification", "notifications/progress")[1]
    end, t:scaled(TELLING_MS))
    local request = step:seen("client", "request", "tools/call")[1]
    if slow.report or not request then
      return step:trouble_with(slow:wait()) or step.skips("needs test_slow_tool to run until it is cancelled")
    end

    local trouble = step:trouble_with(step:cancel(slow))
    local function is_told()
      return request.cancelled
    end
    if not trouble and not t:wait(is_told, t:scaled(TELLING_MS)) then
      return step.lacks("the client does not tell the server of a cancellation")
    end
    return trouble or step:has_fixture("test_simple_text") and call_again(step) or nil
  end,
}
