-- Keeps a subject that hangs from costing a full timeout in each scenario. Once an ordinary use of a
-- method has timed out in a few runs, later runs wait only briefly for it, and then end without a verdict.
local locate = require("harness.runtime.locate")
local tasks = require("harness.runtime.tasks")
local values = require("harness.runtime.values")

local SHARE_OF_TIMEOUT = 1 / 10

local hangs = {}

---@param outcome Call|Command
---@return string? method or the driver's command, if the outcome is a timeout
function hangs.method_of(outcome)
  if not outcome.timed_out or outcome.hides_result then
    return nil
  end
  local sent = outcome.sent.message or outcome.sent
  return sent.method or sent.command
end

---@param job Job
---@param method string
---@param is_over fun(): any
---@param is_starting? boolean the subject has to start first
function hangs.watch(job, method, is_over, is_starting)
  if not values.has(job.hung, method) then
    return
  end
  tasks.spawn(function()
    if not tasks.wait(is_over, (is_starting and job.startup_ms or job.timeout_ms) * SHARE_OF_TIMEOUT) then
      local reason = ("%s hung in earlier scenarios, and was not waited for in full"):format(method)
      locate.raise({
        stop = { verdict = "not-exercised", reason = reason, control_failed = true, hung = method },
      })
    end
  end)
end

return hangs
