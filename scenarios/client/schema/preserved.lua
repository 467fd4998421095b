local calls = require("scenarios.lib.calls")

local NAME = "json_schema_2020_12_tool"

---A driver of the official suite passes the schema that it got to another tool.
---@param t Context
---@param listing HostStep
---@return table tool
local function echoed(t, listing)
  local echo = calls.find(listing:all_sent("tools/call"), "json_schema_echo")
    or t:skip("needs a driver, which knows what the application got")
  return { name = NAME, inputSchema = values.get(echo, "arguments", "schema") }
end

return scenario {
  title = "A tool's schemas use $defs, anchors, composition and conditions",
  since = "2025-11-25",
  official = { "json-schema-2020-12-preservation" },
  checks = { "schema:definition:preserved" },
  run = function(t)
    local server = t:server()
    local source = server.tools[NAME].listed.inputSchema
    local listed =
      { inputSchema = source, outputSchema = values.merge(source, { unevaluatedProperties = false }) }
    server.tools[NAME] = values.merge(server.tools[NAME], { listed = listed })

    local listing = t:control(t.subject:connect(server)):request("tools/list")

    t:arrived(server:received("tools/list")[1])
    local step = listing --[[@as HostStep]]
    local tools = listing.hides_result and { echoed(t, step) } or values.get(listing.result, "tools")
    local check = t:check("schema:definition:preserved", listing):succeeded(listing)
    local tool = tools == values.UNKNOWN and tools or calls.find(values.array(tools), NAME)
    for _, member in ipairs({ "inputSchema", not listing.hides_result and "outputSchema" or nil }) do
      for _, keyword in ipairs(values.keys(listed[member])) do
        check:equal(values.get(tool, member, keyword), listed[member][keyword], member .. "/" .. keyword)
      end
    end
  end,
}
