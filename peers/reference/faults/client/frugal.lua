-- Legal clients that make fewer requests, or fewer at once, than a replay would have them make.
local Application = require("peers.reference.application")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local protocol = require("harness.lua.mcp.protocol")

return {
  {
    name = "makes one call at a time",
    scenario = { "client/tools", "client/jsonrpc/result-type" },
    revision = protocol.MODERN,
    transport = "stdio",
    apply = edits.wrapping(Application, "request", function(original, application, command)
      coroutines.wait(function()
        return not application.state.is_busy
      end)
      application.state.is_busy = true
      local report = original(application, command)
      application.state.is_busy = false
      return report
    end),
  },
  {
    name = "lists its tools once in a legacy session",
    scenario = {
      "client/tools/content",
      "client/tools/structured",
      "client/pagination",
      "client/circumstances",
    },
    revision = protocol.LEGACY,
    transport = "http",
    apply = edits.wrapping(Application, "request", function(original, application, command)
      local is_listing = command.method == "tools/list" and command.params.cursor == nil
      local report = is_listing and application.state.listed or original(application, command)
      application.state.listed = is_listing and report.result and report or application.state.listed
      return report
    end),
  },
}
