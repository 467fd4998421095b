-- A short notation for shapes, and the JSON Schema that it stands for.
--
--   "string"  "Tool"    a JSON type, "any", or another shape     "string?"   a member that may be absent
--   "Tool[]"            an array of them                         "string{}"  an object of them
--   "string|Tool[]"     either                                   { "Base", name = "string" }  an object
--
-- An object has the members of the shapes that it begins with, and may have any others.
local values = require("harness.lua.core.values")

local notation = {}

---@alias Expand fun(shape: Shape): table
---@alias Shape string|table|fun(expand: Expand): table

local TYPES = { "string", "integer", "number", "boolean", "null", "object" }
local Optional = {}

---@param shape Shape
---@return Shape member one that may be absent
function notation.optional(shape)
  return setmetatable({ shape }, Optional)
end

---@param ... string
---@return Shape
function notation.one_of(...)
  local words = { ... }
  return function()
    return words[2] and { enum = words } or { const = words[1] }
  end
end

---@param shape Shape
---@param keywords table further ones of JSON Schema
---@return Shape
function notation.limited(shape, keywords)
  return function(expand)
    return values.merge(expand(shape), keywords)
  end
end

---@param member string
---@param tag string
---@return table
local function has_tag(member, tag)
  return { required = { member }, properties = { [member] = { const = tag } } }
end

---An object whose shape is chosen by one member.
---@param member string
---@param by_tag table<string, Shape>
---@param default? string the tag that is meant where the member is absent
---@return Shape
function notation.tagged(member, by_tag, default)
  return function(expand)
    local tags, cases = values.keys(by_tag), {}
    for i, tag in ipairs(tags) do
      local condition = has_tag(member, tag)
      condition.required = tag ~= default and condition.required or nil
      cases[i] = { ["if"] = condition, ["then"] = expand(by_tag[tag]) }
    end
    local required = not default and { member } or nil
    return { type = "object", required = required, properties = { [member] = { enum = tags } }, allOf = cases }
  end
end

---@param text string
---@param expand Expand
---@param named table<string, Shape>
---@return table
local function from_text(text, expand, named)
  if text:find("|", 1, true) then
    local alternatives, types = {}, {}
    for part in text:gmatch("[^|]+") do
      alternatives[#alternatives + 1] = expand(part)
      types[#types + 1] = values.has(TYPES, part) and part or nil
    end
    return #types == #alternatives and { type = types } or { anyOf = alternatives }
  elseif text:sub(-2) == "[]" then
    return { type = "array", items = expand(text:sub(1, -3)) }
  elseif text:sub(-2) == "{}" then
    return { type = "object", additionalProperties = expand(text:sub(1, -3)) }
  elseif values.has(TYPES, text) then
    return { type = text }
  end
  return text == "any" and {} or expand(named[text] or error("no shape is named " .. text))
end

---@param members table
---@param expand Expand
---@return table
local function from_members(members, expand)
  local properties, is_required = {}, {}
  for _, base in ipairs(members) do
    local inherited = expand(base)
    properties = values.merge(properties, inherited.properties)
    for _, name in ipairs(inherited.required) do
      is_required[name] = true
    end
  end
  for name, shape in pairs(members) do
    if type(name) == "string" then
      local bare = getmetatable(shape) == Optional and shape[1]
        or type(shape) == "string" and shape:match("^(.*)%?$")
      properties[name], is_required[name] = expand(bare or shape), not bare or nil
    end
  end
  return { type = "object", properties = properties, required = values.keys(is_required) }
end

---@param shape Shape
---@param named table<string, Shape>
---@return table schema
function notation.to_schema(shape, named)
  local function expand(part)
    if type(part) == "function" then
      return part(expand)
    end
    return type(part) == "string" and from_text(part, expand, named) or from_members(part, expand)
  end
  return expand(shape)
end

return notation
