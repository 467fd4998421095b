-- Faults that depend on what came before, for the generated conversations to find.
local Application = require("peers.reference.application")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local fault = require("peers.reference.faults.fault")
local progress = require("peers.reference.layers.progress")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local MIX = "client/explore/mix"
local MATCHED, SENT = "jsonrpc:response:matched-by-id", "jsonrpc:request:client:sent"

---@alias Usual fun(command: table): Report

---@param attempt fun(memory: table, command: table, usual: Usual, application: Application): Report
---@return fun()
local function attempting(attempt)
  return edits.wrapping(Application, "attempt", function(original, application, command)
    application.state.memory = application.state.memory or {}
    return attempt(application.state.memory, command, function(passed)
      return original(application, passed)
    end, application)
  end)
end

---@param application Application
---@param test fun(call: Call): any
---@return integer
local function count_calls(application, test)
  local count = 0
  for _, call in pairs(application.calls) do
    count = count + (test(call) and 1 or 0)
  end
  return count
end

---@param call Call
---@return boolean?
local function is_cancelled(call)
  return call.aborted
end

return {
  fault(
    MATCHED,
    "gives the result before an error to the tool call after it",
    MIX,
    attempting(function(memory, command, usual)
      local report = usual(command)
      if command.method ~= "tools/call" then
        return report
      end
      local stale = memory.has_failed and values.get(report.result, "content") and memory.latest
      memory.has_failed = values.get(report.error, "code") ~= nil
      memory.latest = values.get(report.result, "content") and report or memory.latest
      return stale or report
    end)
  ),
  fault(
    MATCHED,
    "loses the answer to its 50th request",
    MIX,
    attempting(function(memory, command, usual)
      memory.count = (memory.count or 0) + 1
      local is_lost, report = memory.count == 50, usual(command)
      coroutines.wait(function()
        return not is_lost
      end)
      return report
    end),
    { stalls = true }
  ),
  fault(
    SENT,
    "sends the arguments of the call before when four are under way",
    MIX,
    attempting(function(memory, command, usual, application)
      local open = count_calls(application, function(call)
        return call.sent and not call:is_over() and call.sent.method ~= "subscriptions/listen"
      end)
      local is_plain = command.method == "tools/call"
        and not (command.params.inputResponses or command.params.task)
      local arguments = is_plain and open >= 4 and memory.arguments
      memory.arguments = is_plain and command.params.arguments or memory.arguments
      return usual(
        values.merge(command, { params = values.merge(command.params, { arguments = arguments or nil }) })
      )
    end)
  ),
  fault(
    SENT,
    "refuses to get a prompt once two calls have been cancelled",
    MIX,
    attempting(function(_, command, usual, application)
      local is_stuck = command.method == "prompts/get" and count_calls(application, is_cancelled) >= 2
      return is_stuck and { error = { message = "no slot is free" } } or usual(command)
    end)
  ),
  fault(
    "progress:token:tracked",
    "passes no progress on once it has cancelled a call",
    MIX,
    edits.wrapping(progress, "receive", function(original, application, proceed, message)
      if count_calls(application, is_cancelled) == 0 then
        return original(application, proceed, message)
      end
      proceed(message)
    end),
    { stalls = true }
  ),
  fault(
    "mrtr:retry:no-leak",
    "keeps the state of a round that ended in an error",
    MIX,
    attempting(function(memory, command, usual)
      local is_new = command.method == "tools/call" and not command.params.inputResponses
      local params = values.merge(command.params, { requestState = is_new and memory.state or nil })
      local report = usual(values.merge(command, { params = params }))
      memory.state = memory.state or report.error and command.params.requestState
      return report
    end),
    { revision = protocol.MODERN }
  ),
}
