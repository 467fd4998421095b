-- Clients that legally make requests of their own accord, which a scenario may take for its own.
local Application = require("peers.reference.application")
local Client = require("peers.client")
local edits = require("peers.reference.faults.edits")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

return {
  {
    name = "fetches each list after the handshake",
    scenario = { "client/ping", "client/cancellation/timeout", "client/sessions/forgotten" },
    revision = protocol.LEGACY,
    transport = "http",
    apply = edits.wrapping(Application, "handshake", function(original, application)
      local report = original(application)
      for _, list in ipairs(report.result and { "tools", "prompts", "resources" } or {}) do
        application.client:send(list .. "/list")
      end
      return report
    end),
  },
  {
    name = "subscribes to the tools as it connects",
    scenario = { "client/subscriptions/[glr]*", "client/subscriptions/narrower", "client/caching/changed" },
    revision = protocol.MODERN,
    transport = "http",
    apply = edits.wrapping(Application, "negotiate", function(original, application, ...)
      local report = original(application, ...)
      if report.result then
        application.client:send("subscriptions/listen", { notifications = { toolsListChanged = true } })
      end
      return report
    end),
  },
  {
    name = "lists again after an internal error",
    scenario = "client/circumstances/every-request/errors",
    transport = "stdio",
    apply = edits.wrapping(Application, "request", function(original, application, command)
      local report = original(application, command)
      local has_failed = values.get(report.error, "code") == protocol.INTERNAL_ERROR
      return has_failed and command.method:find("/list$") and original(application, command) or report
    end),
  },
  {
    name = "discovers again after each error",
    scenario = "client/jsonrpc/legacy-codes",
    transport = "http",
    apply = edits.wrapping(Application, "request", function(original, application, command)
      local report = original(application, command)
      if report.error then
        application.client:send("server/discover")
      end
      return report
    end),
  },
  {
    name = "uses the id of an answered request again",
    scenario = { "client/cancellation", "client/tasks/cancel" },
    revision = protocol.MODERN,
    transport = "stdio",
    apply = function()
      local latest = {}
      edits.wrapping(Client, "send", function(original, client, method, params, bend)
        local previous = latest[client]
        local is_free = previous and previous.ok and previous.result.resultType ~= "input_required"
        latest[client] =
          original(client, method, params, values.merge(bend, { id = is_free and previous.id or nil }))
        return latest[client]
      end)()
    end,
  },
}
