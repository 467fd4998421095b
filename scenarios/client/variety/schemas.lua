local Receiving = require("scenarios.lib.variety.receiver")
local builders = require("peers.server.builders")
local difference = require("scenarios.lib.variety.payload")
local schemas = require("harness.lua.mcp.variations.schemas")
local shapes = require("harness.lua.mcp.shapes")
local variations = require("harness.lua.mcp.variations")
local variety = require("scenarios.lib.variety")

local NAME = Receiving.CALL.name

return scenario {
  title = "A tool's schemas have each construct of JSON Schema, and its arguments and result fit them",
  since = "2024-11-05",
  added = 3,
  checks = variety.checks({ "schema" }),
  circumstances = false,
  run = function(t)
    Receiving.demand_driver(t)
    local receiving = Receiving.new(t)
    local has_output = assert(shapes.schema(t.revision, "Tool")).properties.outputSchema ~= nil
    local constructs = schemas.variations(t.revision)
    local all = values.join(
      variations.under("inputSchema", constructs),
      has_output and variations.under("outputSchema", constructs)
    )
    local function compose(part, group)
      return schemas.compose(variations.apply(schemas.PLAIN, variations.of_part(part, group)))
    end

    local function try(group, timeout_ms)
      local input, arguments = compose("inputSchema", group)
      local output, structure = compose("outputSchema", group)
      local result = builders.tool_result(json.encode(structure))
      result.structuredContent = has_output and structure or nil
      local listed = { inputSchema = input, outputSchema = has_output and output or nil }
      receiving.server.tools[NAME] = builders.tool(builders.always(result), listed)

      -- A new client, since one may keep the validators that it has made.
      local connection = t:control(t.subject:connect(receiving.server))
      local listing = connection:send("tools/list")
      local attempt = Receiving.outcome_of(listing, timeout_ms)
      attempt.problem = attempt.problem or difference({ tools = { { name = NAME } } }, listing.result)
      if not attempt.problem then
        local call = connection:send("tools/call", { name = NAME, arguments = arguments })
        attempt = Receiving.outcome_of(call, timeout_ms)
      end
      connection:close()
      return attempt
    end
    variety.control(t, "a tool", try)
    variety.try(t, "a tool", all, try)
  end,
}
