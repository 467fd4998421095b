-- Checking a tool's arguments, and the fixtures for content, structured results and JSON Schema.
local blocks = require("peers.blocks")
local builders = require("peers.server.builders")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local schema = require("native.schema")
local values = require("harness.lua.core.values")

local TRACE = {
  traceparent = "00-5b8aa5a2d2c872e8321cf37308d69df2-051581bf3cb55c13-01",
  tracestate = "sparrow=1",
  baggage = "bird=house%20sparrow",
}

local NUMBER = { type = "number" }
local TEXT = { type = "string" }

local CONTACT = {
  ["$schema"] = "https://json-schema.org/draft/2020-12/schema",
  type = "object",
  ["$defs"] = { address = { ["$anchor"] = "addressDef", type = "object", properties = { city = TEXT } } },
  properties = {
    name = TEXT,
    address = { ["$ref"] = "#/$defs/address" },
    contactMethod = { enum = { "phone", "email" } },
    phone = TEXT,
    email = TEXT,
  },
  allOf = { { anyOf = { { required = { "phone" } }, { required = { "email" } } } } },
  ["if"] = { properties = { contactMethod = { const = "phone" } }, required = { "contactMethod" } },
  ["then"] = { required = { "phone" } },
  ["else"] = { required = { "email" } },
  additionalProperties = false,
}

---@param call ServerCall
---@param source any
---@param value any
---@return boolean is_refused
local function refuse_unless_valid(call, source, value)
  local answer, problem = schema.compile(source):validate(value)
  if problem then
    local words = answer == "invalid" and "%s has to be %s" or "%s cannot be validated: %s"
    call:result(builders.tool_failure(words:format("arguments" .. problem.pointer, problem.words)))
  end
  return problem ~= nil
end

---@param ... string the kinds of block, of which those that the revision lacks become text
---@return Fixture
local function returning(...)
  local kinds = { ... }
  return builders.tool(function(call)
    local content = {}
    for i, kind in ipairs(kinds) do
      content[i] = blocks.OF[blocks.has(call.message.revision, kind) and kind or "text"]
    end
    call:result({ content = content })
  end)
end

---@type Reply
local function add(call)
  local a, b =
    tonumber(values.get(call.params.arguments, "a")), tonumber(values.get(call.params.arguments, "b"))
  local structured = { sum = (a or 0) + (b or 0) }
  call:result(
    values.merge(
      builders.tool_result(json.encode(structured)),
      { structuredContent = structured, _meta = TRACE }
    )
  )
end

---@type Feature
return {
  intercept = function(call)
    local tool = call.server.strict and call.method == "tools/call" and call.server.tools[call.params.name]
    local arguments = call.params.arguments
    if tool and arguments ~= nil and not values.is_object(arguments) then
      call:error(protocol.INVALID_PARAMS, { message = "The arguments are not an object" })
    elseif tool then
      refuse_unless_valid(call, tool.listed.inputSchema, arguments or {})
    end
  end,
  tools = {
    test_image_content = returning("image"),
    test_audio_content = returning("audio"),
    test_embedded_resource = returning("resource"),
    test_resource_link = returning("resource_link"),
    test_multiple_content_types = returning("text", "image", "resource"),
    test_error_handling = builders.tool(builders.always(builders.tool_failure("This tool always fails"))),
    json_schema_2020_12_tool = builders.tool(
      builders.always(builders.tool_result("noted")),
      { inputSchema = CONTACT }
    ),
    test_structured_content = builders.tool(add, {
      icons = { blocks.ICON },
      inputSchema = { type = "object", properties = { a = NUMBER, b = NUMBER }, required = { "a", "b" } },
      outputSchema = { type = "object", properties = { sum = NUMBER }, required = { "sum" } },
    }),
    test_schema_validation = builders.tool(function(call)
      local arguments = values.object(call.params.arguments)
      if not refuse_unless_valid(call, values.object(arguments.schema), values.object(arguments.value)) then
        call:result(builders.tool_result("valid"))
      end
    end, {
      inputSchema = {
        type = "object",
        properties = { schema = { type = "object" }, value = { type = "object" } },
        required = { "schema", "value" },
      },
    }),
  },
}
