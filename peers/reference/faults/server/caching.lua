-- Servers whose cache hints are wrong.
local edits = require("peers.reference.faults.edits")
local fault = require("peers.reference.faults.fault")
local json = require("native.json")
local serving = require("peers.reference.faults.serving")
local values = require("harness.lua.core.values")

local HINTS = "server/caching/hints"

return {
  fault(
    "caching:hints:present",
    "gives no ttlMs with templates",
    HINTS,
    serving.with_member("resources/templates/list", "ttlMs", nil)
  ),
  fault(
    "caching:hints:present",
    "gives no cacheScope with a read",
    HINTS,
    serving.with_member("resources/read", "cacheScope", nil)
  ),
  fault(
    "caching:hints:present",
    "gives an empty cacheScope",
    HINTS,
    serving.with_member("tools/list", "cacheScope", ""),
    { field_bug = "F30" }
  ),
  fault(
    "caching:hints:valid-if-early",
    "gives an empty cacheScope in a legacy session, as a gateway might",
    HINTS,
    serving.with_member("tools/list", "cacheScope", ""),
    { field_bug = "F30", transport = "http", revision = "2025-06-18" }
  ),
  fault(
    "caching:hints:ttl-not-negative",
    "gives -1 for never",
    HINTS,
    serving.with_member("server/discover", "ttlMs", -1)
  ),
  fault(
    "caching:hints:one-scope-for-all-pages",
    "makes the last page public",
    HINTS,
    edits.server_results("prompts/list", function(result)
      result.cacheScope = result.nextCursor and "private" or "public"
    end)
  ),
  fault(
    "caching:hints:none-on-interim",
    "gives hints with a call for input",
    "server/mrtr",
    edits.server_sends(function(message)
      if values.get(message.result, "resultType") == "input_required" then
        message.result.ttlMs = 0
      end
    end)
  ),
  {
    name = "gives valid cache hints in a legacy session",
    scenario = HINTS,
    transport = "stdio",
    breaks_policy = true,
    apply = edits.server_results("tools/list", function(result)
      result.ttlMs, result.cacheScope = json.number("9007199254740993000000"), "public"
    end),
  },
}
