-- Keeps a subject that hangs from costing a full timeout in each scenario. Once an ordinary use of a
-- method has timed out in a few runs, later runs wait only briefly for it, and then end without a verdict.
-- One answer restores the full wait, so that a passing stall does not leave a tight bound behind.
local locate = require("harness.runtime.locate")
local protocol = require("peers.protocol")
local tasks = require("harness.runtime.tasks")
local values = require("harness.runtime.values")

local SHARE_OF_TIMEOUT = 1 / 10

local hangs = {}

---@param sent table a request, or a command to the driver
---@return string use the method or command, and what it names, since one tool may hang by itself
---@return string method
local function use_of(sent)
  local method = sent.method or sent.command
  local name = values.get(sent.params, protocol.NAMED_BY[method])
  return type(name) == "string" and method .. " " .. name or method, method
end

---@param outcome Call|Command
---@return string? use of a method, if the outcome is a timeout
function hangs.method_of(outcome)
  return outcome.timed_out and not outcome.hides_result and (use_of(outcome.sent.message or outcome.sent))
    or nil
end

---@param job Job
---@param use string
---@return boolean
local function has_hung(job, use)
  return values.has(job.hung, use) and not values.has(job.recovered, use)
end

---Ends the run if this has hung before, and is not soon answered or given up.
---@param job Job
---@param sent table a request, or a command to the driver
---@param is_answered fun(): any
---@param options? { is_starting?: boolean, is_given_up?: fun(): any } the subject may have to start first
function hangs.watch(job, sent, is_answered, options)
  local use, method = use_of(sent)
  if not (has_hung(job, use) or has_hung(job, method)) then
    return
  end
  local is_given_up = values.get(options, "is_given_up") or is_answered
  local allowed_ms = values.get(options, "is_starting") and job.startup_ms or job.timeout_ms
  tasks.spawn(function()
    local is_over = tasks.wait(function()
      return is_answered() or is_given_up()
    end, allowed_ms * SHARE_OF_TIMEOUT)
    if is_answered() then
      job.recovered = { use, method, table.unpack(job.recovered or {}) }
    elseif not is_over then
      local reason = ("%s hung in earlier scenarios, and was not waited for in full"):format(method)
      local stop = { verdict = "not-exercised", reason = reason, control_failed = true, hung = use }
      locate.raise({ stop = stop })
    end
  end)
end

return hangs
