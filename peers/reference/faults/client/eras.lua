-- Clients that mix the eras up.
local Application = require("peers.reference.application")
local Client = require("peers.client")
local edits = require("peers.reference.faults.edits")
local eras = require("peers.reference.layers.eras")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local ERAS = "client/eras/"

return {
  {
    requirement = "lifecycle:discover:fallback-method-not-found",
    name = "gives up on a legacy server's own code",
    field_bug = "F01",
    scenario = "client/lifecycle/fallback/own-code",
    transport = "http",
    apply = edits.wrapping(Application, "next_step", function(original, application, probe)
      return values.get(probe.error, "code") == -32000 and "give up" or original(application, probe)
    end),
  },
  {
    requirement = "lifecycle:era:restarts-after-fatal-probe",
    name = "shakes hands with the dead process",
    field_bug = "F02",
    scenario = ERAS .. "fatal-probe",
    apply = edits.wrapping(Application, "open", function(original, application)
      return application.client or original(application)
    end),
  },
  {
    requirement = "lifecycle:era:remembered",
    name = "probes before each request",
    scenario = ERAS .. "stays/legacy",
    apply = edits.wrapping(Application, "attempt", function(original, application, command)
      local client, revision = application.client, application.client.revision
      client.revision = protocol.MODERN
      application:probe()
      client.revision = revision
      return original(application, command)
    end),
  },
  {
    requirement = "lifecycle:era:untyped-result-is-complete",
    name = "demands a resultType of every server",
    scenario = ERAS .. "stays/legacy",
    transport = "stdio",
    apply = edits.wrapping(Application, "report", function(original, call)
      return call.ok and not call.result.resultType and { error = { message = "no resultType" } }
        or original(call)
    end),
  },
  {
    requirement = "lifecycle:era:modern-only-probes",
    name = "does not probe when pinned",
    scenario = ERAS .. "modern-only-client",
    apply = edits.wrapping(Application, "pin", function()
      return { result = {} }
    end),
  },
  {
    requirement = "lifecycle:era:no-removed-methods",
    name = "pings a modern server",
    scenario = ERAS .. "removed",
    transport = "stdio",
    apply = edits.wrapping(eras, "request", function(_, _, proceed, command)
      return proceed(command)
    end),
  },
  {
    requirement = "lifecycle:era:no-sessions",
    name = "sends a modern server's session id back",
    scenario = ERAS .. "removed",
    apply = edits.wrapping(Client, "receive", function(original, client, message)
      client.session_id = message.headers["mcp-session-id"]
      return original(client, message)
    end),
  },
  {
    requirement = "lifecycle:era:no-sessions",
    name = "asks a modern server for the GET stream",
    scenario = ERAS .. "removed",
    apply = edits.wrapping(Application, "adopt", function(original, application, discovered)
      application.client:open_stream()
      return original(application, discovered)
    end),
  },
  {
    requirement = "lifecycle:era:nothing-modern",
    name = "puts its capabilities in the _meta of legacy requests",
    scenario = "client/lifecycle/handshake",
    transport = "stdio",
    apply = edits.client_requests("tools/list", function(params)
      params._meta = { [protocol.META.client_capabilities] = {} }
    end),
  },
}
