-- Servers that get cancellation wrong.
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local fault = require("peers.reference.faults.fault")
local progress = require("peers.server.features.progress")
local protocol = require("harness.lua.mcp.protocol")
local server_takes = require("peers.reference.faults.server_takes")
local serving = require("peers.reference.faults.serving")

local PROGRESS, CANCELLED = "notifications/progress", "notifications/cancelled"
local SLOW = "server/cancellation/slow"
local INVALID, WITHDRAWN = "server/cancellation/invalid", "server/cancellation/withdrawn"

local function on_cancellation(act)
  return server_takes(function(call)
    if call.method == CANCELLED then
      act(call)
    end
  end)
end

local function after_slow_tool(act)
  return edits.wrapping(progress.tools.test_slow_tool, "serve", function(original, call)
    original(call)
    act(call)
  end)
end

local function cancelled_when(test)
  return edits.wrapping(progress, "await_cancellation", function(_, call)
    return coroutines.wait(function()
      return test(not call:is_open(), call)
    end)
  end)
end

local function break_down(call)
  function call.server.reply_for()
    return function(later)
      later:error(protocol.INTERNAL_ERROR)
    end
  end
end

return {
  {
    requirement = "cancellation:notice:server-names-own-request",
    name = "cancels by the id of the client's request",
    scenario = WITHDRAWN,
    transport = "stdio",
    apply = serving.sending(CANCELLED, function(params, call)
      params.requestId = call.id
    end),
  },
  fault(
    "cancellation:notice:server-ends-listens-only",
    "confirms a cancellation with one of its own",
    SLOW,
    after_slow_tool(function(call)
      call:notify(CANCELLED, { requestId = call.id })
    end)
  ),
  {
    requirement = "cancellation:notice:invalid-is-ignored",
    name = "takes a cancelled string for the number that it spells",
    scenario = SLOW,
    transport = "stdio",
    apply = function()
      local cancelled = {}
      on_cancellation(function(call)
        cancelled[tostring(call.params.requestId)] = true
      end)()
      cancelled_when(function(is_closed, call)
        return is_closed or cancelled[tostring(call.id)]
      end)()
    end,
  },
  fault(
    "cancellation:race:survived",
    "breaks down at a cancellation that is too late",
    "server/cancellation/race",
    on_cancellation(break_down)
  ),
  fault(
    "cancellation:notice:invalid-is-ignored",
    "breaks down at a cancellation without an id",
    INVALID,
    on_cancellation(function(call)
      if call.params.requestId == nil then
        break_down(call)
      end
    end)
  ),
  fault(
    "cancellation:notice:invalid-is-ignored",
    "answers the cancellation of an unknown request with an error",
    INVALID,
    on_cancellation(function(call)
      call:error(protocol.INVALID_PARAMS)
    end)
  ),
  fault(
    "cancellation:work:stops",
    "overlooks the cancellation of request 0",
    SLOW,
    cancelled_when(function(is_cancelled, call)
      return is_cancelled and call.id ~= 0
    end),
    { field_bug = "F22", stalls = true }
  ),
  fault(
    "cancellation:work:stops",
    "stops all its work at one cancellation",
    SLOW,
    cancelled_when(function(is_cancelled, call)
      local state = call.server.state
      state.was_cancelled = state.was_cancelled or is_cancelled
      return state.was_cancelled
    end)
  ),
  fault(
    "cancellation:work:stops",
    "answers a cancelled request with the error 0",
    SLOW,
    edits.wrapping(progress, "await_cancellation", function(original, call)
      original(call)
      call:error(0, { message = "Request cancelled" })
      return true
    end),
    { field_bug = "F23", transport = "http", revision = protocol.LEGACY }
  ),
  fault(
    "cancellation:work:no-further-messages",
    "answers a cancelled request with an error",
    SLOW,
    after_slow_tool(function(call)
      call:error(protocol.INTERNAL_ERROR, { message = "Request cancelled" })
    end),
    { field_bug = "F23" }
  ),
  fault(
    "cancellation:work:no-further-messages",
    "reports a cancelled request's progress with later requests",
    SLOW,
    function()
      local token
      after_slow_tool(function(call)
        token = call.meta.progressToken
      end)()
      serving.method("server/discover", function(usual, call)
        if token then
          call:notify(PROGRESS, { progressToken = token, progress = 1 })
        end
        usual(call)
      end)()
    end,
    { transport = "http" }
  ),
  {
    requirement = "cancellation:work:disconnect-cancels",
    name = "works on when the client has gone",
    scenario = SLOW,
    stalls = true,
    apply = cancelled_when(function()
      return false
    end),
  },
  {
    requirement = "cancellation:work:disconnect-cancels",
    name = "works to the end when the client has gone",
    scenario = SLOW,
    apply = edits.wrapping(progress, "await_cancellation", function(original, call)
      original(call)
      return false
    end),
  },
  {
    name = "takes a while to stop, and reports progress meanwhile",
    scenario = SLOW,
    apply = edits.wrapping(progress, "await_cancellation", function(original, call)
      local is_cancelled = original(call)
      coroutines.pause(20)
      if call.meta.progressToken then
        call:notify(PROGRESS, { progressToken = call.meta.progressToken, progress = 1 })
      end
      return is_cancelled
    end),
  },
}
