-- The x-mcp-header annotations of a tool, and the Mcp-Param headers that they call for.
local json = require("native.json")
local routing_headers = require("harness.lua.mcp.routing_headers")
local values = require("harness.lua.core.values")

local mirroring = {}

mirroring.KEYWORD = "x-mcp-header"
mirroring.PREFIX = "Mcp-Param-"

local LARGEST_SAFE_INTEGER = (1 << 53) - 1

-- Only where these lead is there a schema. In `default` or `const`, the keyword is mere data.
local HOLD_NAMED_SCHEMAS =
  { "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions" }
local HOLD_SCHEMAS = {
  "items",
  "prefixItems",
  "additionalItems",
  "unevaluatedItems",
  "contains",
  "additionalProperties",
  "unevaluatedProperties",
  "propertyNames",
  "contentSchema",
  "allOf",
  "anyOf",
  "oneOf",
  "not",
  "if",
  "then",
  "else",
}

---@class Annotation
---@field name any
---@field schema table the one that it is in
---@field place string where that is, for a report
---@field path? string[] the properties that lead to it, if nothing else is on the way
---@field repeats? boolean an earlier one has its name, in some case

---@param schema any
---@param place string
---@param path? string[]
---@param found Annotation[]
local function gather(schema, place, path, found)
  if not values.is_object(schema) then
    return
  elseif schema[mirroring.KEYWORD] ~= nil then
    local annotation = { name = schema[mirroring.KEYWORD], schema = schema, place = place }
    annotation.path = path and path[1] and path
    found[#found + 1] = annotation
  end
  for _, keyword in ipairs(HOLD_NAMED_SCHEMAS) do
    for _, key in ipairs(schema[keyword] and values.keys(values.object(schema[keyword])) or {}) do
      local longer = keyword == "properties" and path and table.move(path, 1, #path, 1, { [#path + 1] = key })
      gather(schema[keyword][key], place .. "/" .. keyword .. "/" .. key, longer or nil, found)
    end
  end
  for _, keyword in ipairs(HOLD_SCHEMAS) do
    if schema[keyword] then
      gather(schema[keyword], place .. "/" .. keyword, nil, found)
      for i, member in ipairs(values.array(schema[keyword])) do
        gather(member, place .. "/" .. keyword .. "/" .. i - 1, nil, found)
      end
    end
  end
end

---Few schemas have the keyword, and this is much quicker than finding out where.
---@param value table
---@return boolean
local function has_keyword(value)
  for key, member in pairs(value) do
    if key == mirroring.KEYWORD or type(member) == "table" and has_keyword(member) then
      return true
    end
  end
  return false
end

---@param type_name any
---@param name any
---@return table schema of a property that is mirrored under that name
function mirroring.property(type_name, name)
  return { type = type_name, [mirroring.KEYWORD] = name }
end

---@param tool any
---@return Annotation[] annotations valid or not
function mirroring.annotations(tool)
  local found, seen, schema = {}, {}, values.object(values.get(tool, "inputSchema"))
  if has_keyword(schema) then
    gather(schema, "inputSchema", {}, found)
  end
  for _, annotation in ipairs(found) do
    if type(annotation.name) == "string" then
      annotation.repeats, seen[annotation.name:lower()] = seen[annotation.name:lower()], true
    end
  end
  return found
end

---@param annotation Annotation
---@return boolean
function mirroring.has_token_name(annotation)
  local name = annotation.name
  return type(name) == "string" and name ~= "" and not name:find("[^%w!#$%%&'*+.^_`|~-]")
end

---A parameter may also be null, for which the header is left out.
---@param annotation Annotation
---@return boolean? is_primitive nil if the schema names no type
function mirroring.has_primitive_type(annotation)
  local declared = annotation.schema.type
  if declared == nil then
    return nil
  end
  local is_primitive = false
  for _, name in ipairs(json.type(declared) == "array" and declared or { declared }) do
    if name == "string" or name == "integer" or name == "boolean" then
      is_primitive = true
    elseif name ~= "null" then
      return false
    end
  end
  return is_primitive
end

---@param tool any
---@return Annotation[]? annotations nil if any is invalid, and so the tool
function mirroring.valid_annotations(tool)
  local annotations = mirroring.annotations(tool)
  for _, annotation in ipairs(annotations) do
    local is_placed = annotation.path and mirroring.has_primitive_type(annotation) ~= false
    if not is_placed or annotation.repeats or not mirroring.has_token_name(annotation) then
      return nil
    end
  end
  return annotations
end

---@param value any
---@return boolean is_unsafe it is an integer that a double may not hold exactly
function mirroring.is_unsafe_integer(value)
  return values.is_integer(value)
    and (type(value) == "table" or value > LARGEST_SAFE_INTEGER or value < -LARGEST_SAFE_INTEGER)
end

---@param value any
---@return string? text nil for what no header can carry
function mirroring.text_of(value)
  if type(value) == "string" or type(value) == "boolean" then
    return tostring(value)
  end
  return values.is_integer(value) and not mirroring.is_unsafe_integer(value) and ("%d"):format(value) or nil
end

---@class Mirror
---@field header string
---@field value any the argument; nil if it is absent or null
---@field text? string

---@param annotations? Annotation[]
---@param arguments any
---@return Mirror[]
local function mirrors_by(annotations, arguments)
  local mirrors = {}
  for i, annotation in ipairs(annotations or {}) do
    local value = values.get(arguments, table.unpack(annotation.path))
    mirrors[i] = { header = mirroring.PREFIX .. annotation.name, text = mirroring.text_of(value) }
    if value ~= json.null then
      mirrors[i].value = value
    end
  end
  return mirrors
end

---@param tool any
---@param arguments any
---@return Mirror[] mirrors one for each annotation of a valid tool
function mirroring.mirrors(tool, arguments)
  return mirrors_by(tool and mirroring.valid_annotations(tool), arguments)
end

---@type fun(tool: table): Annotation[]
local annotations_of_listed = values.once_for_each(function(tool)
  return mirroring.valid_annotations(tool) or {}
end)

---@param request Message a tool call
---@return Mirror[] mirrors by the tool as it was last listed
function mirroring.mirrors_of(request)
  local tool = request:tool(request.params.name)
  return mirrors_by(tool and annotations_of_listed(tool), request.params.arguments)
end

---@param request Message a tool call
---@return boolean whether it has any
function mirroring.has_mirrors(request)
  local tool = request:tool(request.params.name)
  return tool ~= nil and annotations_of_listed(tool)[1] ~= nil
end

---@param tools table<string, table> definitions by name
---@param message table
---@return Headers
function mirroring.headers(tools, message)
  local headers = {}
  local tool = message.method == "tools/call" and tools[values.get(message.params, "name")] or nil
  for _, mirror in ipairs(mirroring.mirrors(tool, values.get(message.params, "arguments"))) do
    headers[mirror.header] = mirror.text and routing_headers.encode(mirror.text)
  end
  return headers
end

---A tab between other characters is legal in a header, so it may be sent either way.
---@param text any
---@return boolean
function mirroring.needs_encoding(text)
  local plain = type(text) == "string" and text:gsub("\t", " ")
  return plain and routing_headers.encode(plain) ~= plain or false
end

---@param header string
---@return boolean
function mirroring.has_invalid_characters(header)
  return header:find("[^\t -~]") ~= nil
end

---@param mirror Mirror
---@param header? string
---@return boolean agrees whether a server may take the header for that argument
function mirroring.agrees(mirror, header)
  if not header or not mirror.text or mirroring.has_invalid_characters(header) then
    return not header and mirror.value == nil
  end
  local text = routing_headers.decode(header)
  local whole = text and type(mirror.value) == "number" and text:match("^(%-?%d+)%.0+$")
  return (whole or text) == mirror.text
end

return mirroring
