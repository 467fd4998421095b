-- Servers that mix the eras up.
local admission = require("peers.server.admission")
local edits = require("peers.reference.faults.edits")
local features = require("peers.server.features")
local protocol = require("harness.lua.mcp.protocol")
local server_takes = require("peers.reference.faults.server_takes")
local serving = require("peers.reference.faults.serving")

local function of_era(era, and_then)
  return function()
    serving.with_options({ era = era })()
    return and_then and and_then()
  end
end

return {
  {
    requirement = "lifecycle:era:survives-probe",
    name = "is legacy, and exits when it is probed",
    field_bug = "F03",
    scenario = "server/eras/probed",
    apply = of_era(
      "legacy",
      server_takes(function(call)
        return call.modern and os.exit(1)
      end)
    ),
  },
  {
    requirement = "lifecycle:era:refuses-handshake",
    name = "is modern only, and refuses initialize with status 200",
    scenario = "server/eras/legacy-client",
    transport = "http",
    apply = of_era(
      "modern",
      edits.server_errors(protocol.UNSUPPORTED_VERSION, function()
        return 200
      end)
    ),
  },
  {
    requirement = "lifecycle:era:refusal-names-versions",
    name = "is modern only, and does not know initialize",
    scenario = "server/eras/legacy-client",
    apply = of_era(
      "modern",
      edits.wrapping(admission, "refuse_version", function(_, call)
        call:error(protocol.METHOD_NOT_FOUND, { status = 400 })
      end)
    ),
  },
  {
    requirement = "lifecycle:era:both-at-once",
    name = "turns modern clients away while it has a session",
    scenario = "server/eras/both",
    apply = edits.wrapping(admission, "accepts_version", function(original, call, version)
      return not next(call.server.sessions) and original(call, version)
    end),
  },
  {
    requirement = "lifecycle:era:no-removed-methods",
    name = "answers a modern client's ping",
    scenario = "server/eras/removed",
    transport = "stdio",
    apply = function()
      features.modern.ping = features.legacy.ping
    end,
  },
  {
    requirement = "lifecycle:era:no-removed-methods",
    name = "exits on a method that was removed",
    scenario = "server/eras/removed",
    transport = "stdio",
    apply = server_takes(function(call)
      return call.modern and call.method == "tasks/list" and os.exit(70)
    end),
  },
  {
    requirement = "lifecycle:era:no-sessions",
    name = "gives a modern client a session id",
    scenario = "server/lifecycle/discover",
    apply = edits.server_sends(function(_, call)
      call.http.headers["Mcp-Session-Id"] = "left-over"
    end),
  },
  {
    requirement = "lifecycle:era:nothing-modern",
    name = "gives a legacy client cache hints",
    scenario = "server/lifecycle/handshake",
    transport = "stdio",
    apply = edits.server_results("tools/list", function(result)
      result.ttlMs, result.cacheScope = 0, "private"
    end),
  },
  {
    name = "is modern only, and tells legacy clients so",
    scenario = "server/eras",
    apply = of_era("modern"),
  },
  {
    name = "is legacy only, and refuses the probe",
    scenario = "server/eras",
    transport = "stdio",
    apply = of_era("legacy"),
  },
}
