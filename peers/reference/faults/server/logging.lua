-- Servers that log when, where or what they should not.
local ServerCall = require("peers.server.call")
local edits = require("peers.reference.faults.edits")
local fault = require("peers.reference.faults.fault")
local logs = require("harness.lua.mcp.logs")
local protocol = require("harness.lua.mcp.protocol")
local server_takes = require("peers.reference.faults.server_takes")
local serving = require("peers.reference.faults.serving")

local FILTER, LEVELS, PER_REQUEST =
  "server/logging/filter", "server/logging/levels", "server/logging/per-request"

local function on_log(act)
  return edits.wrapping(ServerCall, "notify", function(original, call, method, params)
    if method == logs.METHOD then
      act(call, params, function(other)
        original(other, method, params)
      end)
    else
      original(call, method, params)
    end
  end)
end

return {
  fault("logging:capability:declared", "logs without saying so", FILTER, serving.hiding("logging")),
  {
    requirement = "logging:message:only-when-asked",
    name = "remembers the level of an earlier request",
    scenario = PER_REQUEST,
    apply = serving.method("tools/call", function(usual, call)
      local state = call.server.state
      state.level = call.meta[logs.LEVEL_KEY] or state.level
      call.meta[logs.LEVEL_KEY] = state.level
      usual(call)
    end),
  },
  {
    requirement = "logging:message:only-when-asked",
    name = "logs each listing",
    scenario = "server/prompts/list",
    apply = serving.method("prompts/list", function(usual, call)
      call:notify(logs.METHOD, { level = "error", data = "listing" })
      usual(call)
    end),
  },
  {
    requirement = "logging:message:on-own-stream",
    name = "copies its logs to the subscriptions",
    scenario = PER_REQUEST,
    apply = on_log(function(call, _, log_on)
      for _, listen in ipairs(call.server.subscriptions) do
        log_on(listen)
      end
      log_on(call)
    end),
  },
  {
    requirement = "logging:message:on-own-stream",
    name = "logs after its response",
    scenario = FILTER,
    transport = "http",
    apply = serving.method("tools/call", function(_, call)
      call:send(call:response({ content = { { type = "text", text = "logged" } } }))
      call:send({ jsonrpc = "2.0", method = logs.METHOD, params = { level = "error", data = "late" } }, true)
    end),
  },
  fault(
    "logging:level:filters",
    "logs whatever the level",
    FILTER,
    edits.wrapping(logs, "reaches", function(_, _, least)
      return least ~= nil
    end)
  ),
  fault("logging:level:accepted", "knows only the levels of its logging library", LEVELS, function()
    logs.SEVERITY.notice = nil
  end),
  fault("logging:level:unknown-32602", "takes warn for a level", LEVELS, function()
    logs.SEVERITY.warn = logs.SEVERITY.warning
  end),
  fault(
    "logging:level:unknown-32602",
    "overlooks the level on a read",
    LEVELS,
    server_takes(function(call)
      if call.method == "resources/read" then
        call.meta[logs.LEVEL_KEY] = nil
      end
    end),
    { revision = protocol.MODERN }
  ),
  {
    requirement = "logging:message:no-credentials",
    name = "logs the Authorization header",
    scenario = "server/logging/credentials",
    apply = on_log(function(call, params, log_on)
      params.data = { caller = call.headers.authorization }
      log_on(call)
    end),
  },

  {
    name = "never logs, though it could",
    scenario = "server/logging",
    transport = "stdio",
    apply = on_log(function() end),
  },
  {
    name = "logs at the level emergency",
    scenario = "server/logging",
    apply = function()
      on_log(function(call, params, log_on)
        params.level = "emergency"
        log_on(call)
      end)()
      edits.wrapping(logs, "reaches", function(original, _, least)
        return original("emergency", least)
      end)()
    end,
  },
  fault(
    "logging:level:lets-through",
    "sends only what is above the level",
    FILTER,
    edits.wrapping(logs, "reaches", function(original, level, least)
      return original(level, least) and level ~= least
    end)
  ),
  fault(
    "logging:level:filters",
    "compares levels by the alphabet",
    FILTER,
    edits.wrapping(logs, "reaches", function(_, level, least)
      return level >= least
    end)
  ),
}
