local tasks = require("harness.lua.mcp.tasks")

-- The server says how long a client has to wait between polls.
local MOST_TIMEOUTS = 3

---@param step TourStep
---@return TourStepEnding? why_not nil if both sides have tasks
local function lack(step)
  if not step.t:has(step.is_modern and "tasks-extension" or "tasks") then
    return step.lacks("the client has no tasks")
  end
  local has_tasks = step.is_modern and step:server_has("extensions." .. tasks.EXTENSION)
    or step.t.revision == tasks.REVISION and step:server_has("tasks.requests")
  return not has_tasks and step.lacks("the server has no tasks") or nil
end

local task = { name = "task" }

---@param step TourStep
---@return table? capabilities for the client to declare, if this step can be made
function task.capabilities(step)
  local can_be_made = not lack(step) and step:has_fixture("slow_compute")
  return can_be_made and (step.is_modern and tasks.DECLARING or { tasks = {} }) or nil
end

---@param step TourStep
---@return TourStepEnding?
function task.run(step)
  if not task.capabilities(step) then
    return lack(step) or step.skips("needs a server with the fixture slow_compute")
  end
  local params = { name = "slow_compute", arguments = { seconds = 0.05, label = "tour" } }
  local outcome = step:send("tools/call", params, { task = true }):wait(MOST_TIMEOUTS * step.t.timeout_ms)
  local handle, polls =
    step:seen("server", "result", "tools/call")[1], step:seen("server", "result", "tasks/get")
  if outcome.timed_out and polls[1] and not tasks.TERMINAL[polls[#polls].body.status] then
    return step:misses("the task had not ended at the client's last poll; --timeout gives it longer")
  elseif outcome.ok and not (handle and tasks.handle(handle)) then
    return step.skips("needs the call to become a task, which it did not")
  end
  return step:trouble_with(outcome)
end

return task
