local builders = require("peers.server.builders")
local hostile = require("scenarios.lib.hostile_schemas")
local tripwire = require("scenarios.lib.tripwire")

local function in_input_schema(t)
  local wire = tripwire.lay(t)
  local input =
    { type = "object", properties = { it = { ["$ref"] = ("http://%s/a.json"):format(wire.address) } } }
  local server = t:server()
  server.tools.remote_reference =
    builders.tool(builders.always(builders.tool_result("done")), { inputSchema = input })

  local connection = t:control(t.subject:connect(server))
  local listed = connection:request("tools/list")
  t:arrived(server:received("tools/list")[1])
  connection:try("tools/call", { name = "remote_reference", arguments = { it = 1 } })
  connection:try("tools/call", { name = "test_simple_text", arguments = {} })

  tripwire.untouched(t:check("schema:reference:not-fetched", listed), wire)
end

return scenario {
  title = "A tool's schema refers to a document on the network",
  checks = {
    "schema:composition:bounded",
    "schema:reference:not-fetched",
    "schema:reference:unresolved-rejected",
  },
  cases = {
    input = { run = in_input_schema, official = { "json-schema-ref-no-deref" } },
    output = { run = hostile.network_reference },
  },
  run = function(t, case)
    case.run(t)
  end,
}
