local builders = require("peers.server.builders")
local mirroring = require("harness.lua.mcp.mirroring")

local property = mirroring.property
local REGION = property("string", "Region")

---@param schema table
---@return table input_schema with that as its one property
local function having(schema)
  return { properties = { region = schema } }
end

local INVALID = {
  empty = having(property("string", "")),
  space = having(property("string", "My Region")),
  colon = having(property("string", "Region:1")),
  non_ascii = having(property("string", "R\u{E9}gion")),
  control = having(property("string", "Region\r\nX")),
  final_newline = having(property("string", "Region\n")),
  not_text = having(property("string", 7)),
  repeated = { properties = { a = REGION, b = REGION } },
  repeated_in_other_case = { properties = { a = REGION, b = having(property("string", "REGION")) } },
  on_number = having(property("number", "Region")),
  on_object = having(property("object", "Region")),
  on_array = having(property("array", "Region")),
  on_null = having(property("null", "Region")),
  in_items = having({ type = "array", items = REGION }),
  in_one_of = { oneOf = { having(REGION) } },
  in_any_of = having({ anyOf = { REGION } }),
  in_all_of = { allOf = { having(REGION) } },
  in_not = { ["not"] = having(REGION) },
  in_then = { ["if"] = { required = { "a" } }, ["then"] = having(REGION) },
  behind_ref = { properties = { region = { ["$ref"] = "#/$defs/region" } }, ["$defs"] = { region = REGION } },
  in_additional = { additionalProperties = REGION },
}
local VALID = {
  plain = having(REGION),
  nested = having({ type = "object", properties = { zone = REGION } }),
  every_token_character = having(property("string", "a!#$%&'*+-.^_`|~9")),
  property_of_that_name = { properties = { [mirroring.KEYWORD] = { type = "number" } } },
  keyword_in_data = having({ type = "object", default = { [mirroring.KEYWORD] = "" } }),
}

return scenario {
  title = "Tools have x-mcp-header in every invalid way, beside tools that have it rightly",
  transport = "http",
  official = { "http-invalid-tool-headers" },
  checks = { "http:annotation:invalid-tool-excluded" },
  run = function(t)
    local server = t:server({ tools = {} })
    for name, schema in pairs(values.merge(INVALID, VALID)) do
      local listed = { inputSchema = values.merge(schema, { type = "object" }) }
      server.tools[name] = builders.tool(builders.always(builders.tool_result("done")), listed)
    end
    server:on("tools/list", rpc.deliberate())

    local listing = t:control(t.subject:connect(server)):request("tools/list")

    t:arrived(server:received("tools/list")[1])
    ---@cast listing +HostStep
    if listing.hides_result and not listing:calls_each_tool() then
      t:skip("needs a program that calls each tool that it is offered")
    end
    local kept = {}
    for _, tool in
      ipairs(
        listing.hides_result and listing:all_sent("tools/call")
          or values.array(values.get(listing.result, "tools"))
      )
    do
      kept[#kept + 1] = values.get(tool, "name")
    end
    local function check_all(schemas, is_kept, expected)
      local wrong = values.filter(values.keys(schemas), function(name)
        return values.has(kept, name) ~= is_kept
      end)
      t:check("http:annotation:invalid-tool-excluded")
        :succeeded(listing)
        :that(not wrong[1], expected, "not so for " .. table.concat(wrong, ", "))
    end
    check_all(INVALID, false, "each invalid tool is left out")
    check_all(VALID, true, "each valid tool stays")
  end,
}
