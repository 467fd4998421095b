local builders = require("peers.server.builders")

local OBJECT = { { list = { 1, "two", json.null }, empty = {} } }
local ANY_VALUE = { OBJECT[1], { 1, 2 }, "text", 0, false }

return scenario {
  title = "A tool returns structured content, which since 2026-07-28 need not be an object",
  since = "2025-06-18",
  checks = { "tools:content:delivered" },
  run = function(t)
    local structures, results = protocol.is_modern(t.revision) and ANY_VALUE or OBJECT, {}
    local server = t:server()
    for i, structure in ipairs(structures) do
      results[i] =
        values.merge(builders.tool_result(json.encode(structure)), { structuredContent = structure })
      local listed = { inputSchema = { type = "object" }, outputSchema = { type = json.type(structure) } }
      -- A validator that converts may drop the members which a schema does not name.
      listed.outputSchema.properties = i == 1 and t:catalogue_has(3) and { empty = { type = "object" } }
        or nil
      server.tools["structured_" .. i] = builders.tool(builders.always(results[i]), listed)
    end

    local connection = t:control(t.subject:connect(server))
    local listing = connection:request("tools/list")
    t:arrived(server:received("tools/list")[1])
    t:check("tools:content:delivered"):succeeded(listing, "listing the tools")
    for i, result in ipairs(results) do
      local call = connection:request("tools/call", { name = "structured_" .. i, arguments = {} })
      t:check("tools:content:delivered", call):received(call, result)
    end
  end,
}
