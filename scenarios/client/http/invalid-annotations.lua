local builders = require("peers.server.builders")
local further = require("scenarios.lib.further")
local mirroring = require("harness.lua.mcp.mirroring")
local pages = require("scenarios.lib.pages")
local work = require("scenarios.lib.work")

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
local FURTHER_INVALID = {
  in_prefix_items = having({ type = "array", prefixItems = { REGION } }),
  in_else = { ["if"] = { required = { "a" } }, ["else"] = having(REGION) },
}
local VALID = {
  plain = having(REGION),
  nested = having({ type = "object", properties = { zone = REGION } }),
  every_token_character = having(property("string", "a!#$%&'*+-.^_`|~9")),
  property_of_that_name = { properties = { [mirroring.KEYWORD] = { type = "number" } } },
  keyword_in_data = having({ type = "object", default = { [mirroring.KEYWORD] = "" } }),
}

---The tool "plain" is on the first page, and each page has valid tools and invalid ones.
---@param server Server
local function list_in_two_pages(server)
  local listed = { json.array(), json.array() }
  for i, name in ipairs(values.keys(server.tools)) do
    table.insert(
      listed[name == "plain" and 1 or i % 2 + 1],
      values.merge(server.tools[name].listed, { name = name })
    )
  end
  server:on(
    "tools/list",
    rpc.deliberate(function(call)
      call:result(
        call.params.cursor and { tools = listed[2] } or { tools = listed[1], nextCursor = "second" }
      )
    end)
  )
end

return scenario {
  title = "Tools have x-mcp-header in every invalid way, beside tools that have it rightly",
  transport = "http",
  official = { "http-invalid-tool-headers" },
  checks = { "http:annotation:invalid-tool-excluded" },
  run = function(t)
    local invalid = values.merge(INVALID, t:catalogue_has(3) and FURTHER_INVALID or nil)
    local server = t:server({ tools = {} })
    for name, schema in pairs(values.merge(invalid, VALID)) do
      local listed = { inputSchema = values.merge(schema, { type = "object" }) }
      server.tools[name] = builders.tool(builders.always(builders.tool_result("done")), listed)
    end
    server:on("tools/list", rpc.deliberate())
    local is_paged = further.is_due(t)
    if is_paged then
      list_in_two_pages(server)
    end

    local connection = t:control(t.subject:connect(server))
    local listing, kept = pages.gather(connection, "tools/list")

    t:arrived(server:received("tools/list")[1])
    ---@cast listing +HostStep
    if listing.hides_result and not listing:calls_each_tool() then
      t:skip("needs a program that calls each tool that it is offered")
    end
    kept = kept or {}
    for _, params in ipairs(listing.hides_result and listing:all_sent("tools/call") or {}) do
      kept[#kept + 1] = values.get(params, "name")
    end
    local function check_all(schemas, is_kept, expected)
      local wrong = values.filter(values.keys(schemas), function(name)
        return values.has(kept, name) ~= is_kept
      end)
      t:check("http:annotation:invalid-tool-excluded")
        :succeeded(listing)
        :that(not wrong[1], expected, "not so for " .. table.concat(wrong, ", "))
    end
    check_all(invalid, false, "each invalid tool is left out")
    check_all(VALID, true, "each valid tool stays")
    if is_paged then
      -- The rules see whether the second page has put the first out of the client's mind.
      work.call(connection, "plain", { region = "west" })
    end
  end,
}
