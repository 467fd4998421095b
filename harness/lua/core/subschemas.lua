-- Where a JSON Schema holds other schemas, in 2020-12 and in draft 7. Going by this, and not by every
-- member, tells a keyword from a property or a piece of data that has the same name.
local json = require("native.json")
local values = require("harness.lua.core.values")

local subschemas = {}

---How each keyword holds them. Where draft 7 allows a list in place of one, that is found too.
---@type table<string, "one"|"named">
subschemas.KEYWORDS = {}
for word in
  ([[additionalItems additionalProperties allOf anyOf contains contentSchema else if items not oneOf
  prefixItems propertyNames then unevaluatedItems unevaluatedProperties]]):gmatch("%S+")
do
  subschemas.KEYWORDS[word] = "one"
end
for word in ("$defs definitions dependencies dependentSchemas patternProperties properties"):gmatch("%S+") do
  subschemas.KEYWORDS[word] = "named"
end

---@class Subschema
---@field schema table|boolean
---@field pointer string a JSON pointer
---@field keyword? string that holds it
---@field key? string|integer its name or its position there, from 1

---@param key string|integer a name, or a position from 1
---@return string token of a JSON pointer, with its slash
function subschemas.token(key)
  return "/" .. (math.type(key) and key - 1 or tostring(key):gsub("~", "~0"):gsub("/", "~1"))
end

---@param value any
---@return boolean
function subschemas.is_schema(value)
  return type(value) == "boolean" or values.is_object(value)
end

---@param schema any
---@param pointer string its own
---@return Subschema[] children those directly in it, in a fixed order
function subschemas.of(schema, pointer)
  local children = {}
  for _, keyword in ipairs(values.keys(values.object(schema))) do
    local how, held = subschemas.KEYWORDS[keyword], schema[keyword]
    local at = how and pointer .. subschemas.token(keyword)
    if how == "one" and subschemas.is_schema(held) then
      children[#children + 1] = { schema = held, pointer = at, keyword = keyword }
    elseif json.type(held) == (how == "named" and "object" or how and "array") then
      for _, key in ipairs(values.keys(held)) do
        children[#children + 1] = subschemas.is_schema(held[key])
            and { schema = held[key], pointer = at .. subschemas.token(key), keyword = keyword, key = key }
          or nil
      end
    end
  end
  return children
end

---@param root any
---@return Subschema[] all the root first, and each before those in it
function subschemas.all(root)
  local all = { subschemas.is_schema(root) and { schema = root, pointer = "" } or nil }
  for _, place in ipairs(all) do
    local children = subschemas.of(place.schema, place.pointer)
    table.move(children, 1, #children, #all + 1, all)
  end
  return all
end

---@param root any
---@param pointer string
---@return any value nil if there is none
function subschemas.at(root, pointer)
  local value = root
  for token in pointer:gmatch("/([^/]*)") do
    local position = json.type(value) == "array" and token:find("^%d+$") and math.tointeger(token)
    value = values.get(value, position and position + 1 or (token:gsub("~1", "/"):gsub("~0", "~")))
  end
  return value
end

---@param root any a schema with no $id but at its root
---@param reference any the value of a $ref
---@return Subschema? target nil unless it is in this document
function subschemas.resolve(root, reference)
  local fragment = type(reference) == "string" and reference:match("^#(.*)")
  if not fragment then
    return nil
  end
  fragment = fragment:gsub("%%(%x%x)", function(hex)
    return string.char(tonumber(hex, 16))
  end)
  if fragment == "" or fragment:find("^/") then
    local target = subschemas.at(root, fragment)
    return subschemas.is_schema(target) and { schema = target, pointer = fragment } or nil
  end
  return values.filter(subschemas.all(root), function(place)
    return values.get(place.schema, "$anchor") == fragment
  end)[1]
end

return subschemas
