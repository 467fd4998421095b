-- How a tool, a listing or a result is held against one limit of a host. They know no host. Only a
-- tool's inputSchema is looked at, since that is what goes to a model.
local chosen = require("harness.lua.core.limits")
local json = require("native.json")
local schema = require("native.schema")
local subschemas = require("harness.lua.core.subschemas")
local values = require("harness.lua.core.values")

local get, token = values.get, subschemas.token

---@alias ReportExcess fun(pointer: string, what?: string)
---@alias Measure fun(limit: HostLimit, thing: any, found: ReportExcess)

---@class Total
---@field noun string
---@field count fun(tool: table): integer

local measures = {}

---A host puts the name that its user gave the server before each tool's, and that is not on the wire.
measures.SETTINGS = { server_name_length = 12 }

---@type table<string, Measure>
local of_tool = {}
measures.of_tool = of_tool

---@param text any
---@return integer
local function length_of(text)
  return type(text) == "string" and (utf8.len(text, 1, -1, true) or #text) or 0
end

---@class NestedSchema: Subschema
---@field depth integer the properties and items that it is within

local EVERYWHERE = subschemas.KEYWORDS
local NESTS = { properties = 1, items = 1, prefixItems = 1, additionalProperties = 1, patternProperties = 1 }

---@type fun(tool: table): table<table, NestedSchema[]>
local places_by_reach = values.once_in_a_row(function()
  return {}
end)

---@param tool table
---@param through? table<string, any> the only keywords to look into
---@return NestedSchema[]
local function places_in(tool, through)
  local known = places_by_reach(tool)
  through = through or EVERYWHERE
  if not known[through] then
    local places = { { schema = values.object(tool.inputSchema), pointer = "/inputSchema", depth = 0 } }
    for _, place in ipairs(places) do
      for _, child in ipairs(subschemas.of(place.schema, place.pointer)) do
        local depth = place.depth + (NESTS[child.keyword] or 0)
        places[#places + 1] = through[child.keyword] and values.merge(child, { depth = depth }) or nil
      end
    end
    known[through] = places
  end
  return known[through]
end

---@param look fun(limit: HostLimit, node: table, found: ReportExcess) its pointers begin at the node
---@return Measure
local function at_each_place(look)
  return function(limit, tool, found)
    local place
    local function found_there(pointer, what)
      found(place.pointer .. pointer, what)
    end
    for _, next_place in ipairs(places_in(tool, limit.through)) do
      place = next_place
      look(limit, values.object(place.schema), found_there)
    end
  end
end

---@param tool table
---@param count fun(node: table): integer
---@return integer
local function sum(tool, count)
  local total = 0
  for _, place in ipairs(places_in(tool)) do
    total = total + count(values.object(place.schema))
  end
  return total
end

---@param limit HostLimit
---@param amount integer
---@param noun string
---@param pointer string
---@param found ReportExcess
local function bound(limit, amount, noun, pointer, found)
  if amount > limit.most then
    found(pointer, amount .. " " .. noun)
  end
end

---@param node table
---@param name string
---@return boolean
local function has_type(node, name)
  return node.type == name or values.has(node.type, name)
end

---@param node table
---@return string[]
local function optional_names(node)
  return values.filter(values.keys(values.object(node.properties)), function(name)
    return not values.has(node.required, name)
  end)
end

function of_tool.name_characters(limit, tool, found)
  if type(tool.name) == "string" and not tool.name:find(limit.pattern) then
    found("/name")
  end
end

function of_tool.name_length(limit, tool, found)
  local server = chosen.get("server_name_length") or measures.SETTINGS.server_name_length
  local prefix = math.min(limit.prefix and limit.prefix + server or 0, limit.longest_prefix or math.huge)
  if prefix + length_of(tool.name) > limit.most then
    found("/name", ("%d characters, and %g for the server's name"):format(length_of(tool.name), server))
  end
end

function of_tool.description_length(limit, tool, found)
  bound(limit, length_of(tool.description), "characters", "/description", found)
end

function of_tool.empty_description(_, tool, found)
  if tool.description == "" then
    found("/description")
  end
end

function of_tool.root_keywords(limit, tool, found)
  for _, keyword in ipairs(values.keys(values.object(tool.inputSchema))) do
    if limit.keywords[keyword] then
      found("/inputSchema/" .. keyword)
    end
  end
end

function of_tool.root_without_properties(_, tool, found)
  if values.is_object(tool.inputSchema) and tool.inputSchema.properties == nil then
    found("/inputSchema", "no properties")
  end
end

function of_tool.property_names(limit, tool, found)
  for _, name in ipairs(values.keys(values.object(get(tool.inputSchema, "properties")))) do
    if #name > limit.most or not name:find(limit.pattern) then
      found("/inputSchema/properties" .. token(name))
    end
  end
end

---A lenient host leaves a schema alone that names another dialect.
function of_tool.dialect(limit, tool, found)
  local named = get(tool.inputSchema, "$schema")
  if limit.is_lenient and type(named) == "string" and not named:find(limit.dialect, 1, true) then
    return
  end
  local unnamed = values.merge(values.object(tool.inputSchema))
  unnamed["$schema"] = nil
  local validator <close> = schema.compile(unnamed, limit.dialect)
  local soundness, problem = validator:soundness()
  if soundness == "invalid" and problem then
    found("/inputSchema" .. problem.pointer, "not " .. values.clip(problem.words))
  end
end

function of_tool.booleans(limit, tool, found)
  for _, place in ipairs(places_in(tool, limit.through)) do
    if type(place.schema) == "boolean" and place.keyword ~= "additionalProperties" then
      found(place.pointer, tostring(place.schema))
    end
  end
end

---A lenient host overlooks an array that is one type among several.
of_tool.arrays_without_items = at_each_place(function(limit, node, found)
  if node.items == nil and (node.type == "array" or not limit.is_lenient and has_type(node, "array")) then
    found("", "an array without items")
  end
end)

of_tool.undeclared_required = at_each_place(function(_, node, found)
  local lists_properties = node.type == "object" and values.is_object(node.properties)
  for i, name in ipairs(lists_properties and values.array(node.required) or {}) do
    if node.properties[name] == nil then
      found("/required" .. token(i), values.show(name, 80) .. " is not in properties")
    end
  end
end)

of_tool.keywords = at_each_place(function(limit, node, found)
  for _, keyword in ipairs(values.keys(node)) do
    if limit.keywords[keyword] then
      found("/" .. keyword)
    end
  end
end)

of_tool.long_descriptions = at_each_place(function(limit, node, found)
  bound(limit, length_of(node.description), "characters", "/description", found)
end)

of_tool.null_among_types = at_each_place(function(_, node, found)
  if values.has(node.type, "null") and #node.type > 2 then
    found("/type", values.show(node.type))
  end
end)

of_tool.least_items = at_each_place(function(limit, node, found)
  if type(node.minItems) == "number" and node.minItems > limit.most then
    found("/minItems")
  end
end)

of_tool.typed_union = at_each_place(function(_, node, found)
  if node.anyOf and node.type then
    found("/anyOf")
  end
end)

of_tool.formats = at_each_place(function(limit, node, found)
  if node.format ~= nil and not limit.keywords[node.format] then
    found("/format", values.show(node.format, 80))
  end
end)

of_tool.open_objects = at_each_place(function(_, node, found)
  if has_type(node, "object") and node.additionalProperties ~= false then
    found("/additionalProperties", values.show(node.additionalProperties, 80))
  end
end)

of_tool.optional_properties = at_each_place(function(_, node, found)
  for _, name in ipairs(optional_names(node)) do
    found("/properties" .. token(name))
  end
end)

of_tool.indirect_references = at_each_place(function(_, node, found)
  local reference = node["$ref"]
  local holder = type(reference) == "string" and reference:match("^#/([^/]*)/[^/]*$")
  if reference ~= nil and holder ~= "$defs" and holder ~= "definitions" then
    found("/$ref", values.show(reference, 80))
  end
end)

---Finds each reference to another document, and each that closes a loop.
function of_tool.endless_references(_, tool, found)
  local is_open = {}
  local function enter(node, pointer)
    is_open[node] = true
    local reference = get(node, "$ref")
    local target = subschemas.resolve(tool.inputSchema, reference)
    if target and is_open[target.schema] or type(reference) == "string" and not reference:find("^#") then
      found(pointer .. "/$ref", values.show(reference, 80))
    end
    local children = subschemas.of(node, pointer)
    children[#children + 1] = target
      and { schema = target.schema, pointer = "/inputSchema" .. target.pointer }
    for _, child in ipairs(children) do
      if is_open[child.schema] == nil then
        enter(child.schema, child.pointer)
      end
    end
    is_open[node] = false
  end
  enter(values.object(tool.inputSchema), "/inputSchema")
end

function of_tool.depth(limit, tool, found)
  for _, place in ipairs(places_in(tool)) do
    if place.depth > limit.most then
      return found(place.pointer, "level " .. place.depth)
    end
  end
end

---The size of what is left of a schema, when the host has taken out the keywords that it does not know.
function of_tool.kept_bytes(limit, tool, found)
  local copy = { inputSchema = json.decode(json.encode(values.object(tool.inputSchema)), math.huge) }
  for _, place in ipairs(places_in(copy, limit.through)) do
    for keyword in pairs(values.object(place.schema)) do
      if not (limit.keywords[keyword] or limit.through[keyword]) then
        place.schema[keyword] = nil
      end
    end
  end
  bound(limit, #json.encode(copy.inputSchema), "bytes", "/inputSchema", found)
end

---@param noun string
---@param count fun(node: table): integer
---@return Measure
local function over_the_schema(noun, count)
  return function(limit, tool, found)
    bound(limit, sum(tool, count), noun, "/inputSchema", found)
  end
end

of_tool.property_count = over_the_schema("properties", function(node)
  return #values.keys(values.object(node.properties))
end)

of_tool.enum_count = over_the_schema("enum values", function(node)
  return #values.array(node.enum)
end)

of_tool.name_and_value_length = over_the_schema("characters of names and values", function(node)
  local length = length_of(node.const)
  local names = values.keys(values.merge(values.object(node.properties), values.object(node["$defs"])))
  for _, texts in ipairs({ names, values.array(node.enum) }) do
    for _, text in ipairs(texts) do
      length = length + length_of(text)
    end
  end
  return length
end)

---What is added up over all the pages of a listing.
---@type table<string, Total>
measures.totals = {
  tools = {
    noun = "tools",
    count = function()
      return 1
    end,
  },
  optional_parameters = {
    noun = "optional parameters",
    count = function(tool)
      return sum(tool, function(node)
        return #optional_names(node)
      end)
    end,
  },
  union_parameters = {
    noun = "parameters of several types",
    count = function(tool)
      return sum(tool, function(node)
        return (node.anyOf or json.type(node.type) == "array") and 1 or 0
      end)
    end,
  },
}

---@param result any of a call
---@param size fun(text: string): integer
---@return integer
local function text_size(result, size)
  local total = 0
  for _, block in ipairs(values.array(get(result, "content"))) do
    total = total + (type(get(block, "text")) == "string" and size(block.text) or 0)
  end
  return total
end

local ASKED_SIZE, MOST_ASKED = "anthropic/maxResultSizeChars", 500000

---Each is given a response.
---@type table<string, Measure>
measures.of_response = {
  instructions_length = function(limit, response, found)
    bound(limit, length_of(response.body.instructions), "characters", "/instructions", found)
  end,
  result_bytes = function(limit, response, found)
    bound(limit, text_size(response.result, string.len), "bytes of text", "/content", found)
  end,
  result_length = function(limit, response, found)
    local asked = get(response:tool(response.request.params.name), "_meta", ASKED_SIZE)
    local length = text_size(response.result, length_of)
    if type(asked) ~= "number" or length > math.min(asked, MOST_ASKED) then
      bound(limit, length, "characters of text", "/content", found)
    end
  end,
}

return measures
