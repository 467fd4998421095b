-- Keeps a subject that hangs from costing a full timeout in each scenario. Once an ordinary use of a
-- method has timed out in a few runs, later runs wait only briefly for it, and then end without a verdict.
-- One answer restores the full wait, so that a passing stall does not leave a tight bound behind.
local coroutines = require("harness.lua.core.coroutines")
local errors = require("harness.lua.core.errors")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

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

---What came of the waits of this run, for harness/run/hangs.c.
---@class Waits
---@field answered table<string, true> by use
---@field timed_out table<string, true> by method

---@param job Job
---@return Waits
function hangs.waits(job)
  job.waits = job.waits or { answered = {}, timed_out = {} }
  return job.waits
end

---@param job Job
---@param sent table a request, or a command to the driver
---@param is_answered boolean or else it has timed out
function hangs.note(job, sent, is_answered)
  local waits, use, method = hangs.waits(job), use_of(sent)
  if is_answered then
    waits.answered[use], waits.answered[method] = true, true
  else
    waits.timed_out[method] = true
  end
end

---@param job Job
---@param sent table
---@param usual_ms number
---@return number? ms the shorter wait, if this has hung in earlier runs and not been answered since
function hangs.shortened(job, sent, usual_ms)
  for _, use in ipairs(job.hung and job.hung[1] and { use_of(sent) } or {}) do
    if values.has(job.hung, use) and not hangs.waits(job).answered[use] then
      return usual_ms * SHARE_OF_TIMEOUT
    end
  end
end

---Ends the run if this has hung before, and is not soon over.
---@param job Job
---@param sent table
---@param is_over fun(): any
---@param usual_ms number
function hangs.watch(job, sent, is_over, usual_ms)
  local allowed_ms = hangs.shortened(job, sent, usual_ms)
  if not allowed_ms then
    return
  end
  coroutines.spawn(function()
    if not coroutines.wait(is_over, allowed_ms) then
      local use, method = use_of(sent)
      local reason = ("%s hung in earlier scenarios, and was not waited for in full"):format(method)
      errors.raise({
        stop = { verdict = "not-exercised", reason = reason, control_failed = true, hung = use },
      })
    end
  end)
end

return hangs
