-- Clients that misuse the schemas of tools.
local Application = require("peers.reference.application")
local edits = require("peers.reference.faults.edits")
local schema = require("native.schema")
local validators = require("peers.reference.faults.validators")
local values = require("harness.lua.core.values")

local function after_listing(edit)
  return edits.wrapping(Application, "attempt", function(original, application, command)
    local report = original(application, command)
    if values.get(report.result, "tools") then
      edit(report.result)
    end
    return report
  end)
end

local function dropping(member, keyword)
  return {
    requirement = "schema:definition:preserved",
    name = ("drops %s from an %s"):format(keyword, member),
    scenario = "client/schema/preserved",
    transport = "http",
    apply = after_listing(function(result)
      for _, tool in ipairs(result.tools) do
        values.object(tool[member])[keyword] = nil
      end
    end),
  }
end

return {
  dropping("inputSchema", "$defs"),
  dropping("outputSchema", "unevaluatedProperties"),
  {
    requirement = "schema:reference:not-fetched",
    name = "fetches a reference as soon as it is listed",
    scenario = "client/schema/network-reference/input",
    apply = after_listing(validators.connect_to_any_address),
  },
  {
    requirement = "icons:fetch:unsafe-source-refused",
    name = "fetches any icon",
    scenario = "client/tools/icons",
    transport = "http",
    apply = after_listing(validators.connect_to_any_address),
  },
  {
    name = "leaves out a tool whose outputSchema it cannot apply",
    scenario = { "client/schema/dialect/unknown", "client/schema/network-reference" },
    transport = "http",
    apply = after_listing(function(result)
      result.tools = values.filter(result.tools, function(tool)
        return schema.compile(tool.outputSchema or {}):validate({ it = 1 }) ~= "unknown"
      end)
    end),
  },
  table.unpack(validators.faults("client")),
}
