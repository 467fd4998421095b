-- Finds the parts of a value by its shape, so that no rule has to know where such a part may stand.
local json = require("native.json")
local notation = require("harness.lua.mcp.shapes.notation")
local values = require("harness.lua.core.values")

local walker = {}

---A place that the shapes have for a part.
---@class Position
---@field name string of the part's shape, or of the member that holds it
---@field within? string the innermost params or result that it is in, as "tools/call result"

---Adds each Position at which it finds an object, followed by that object.
---@alias PartWalk fun(value: any, found: any[])

---@alias Compile fun(schema: table, within?: string, member?: string): PartWalk?

---@param schema table
---@param value table
---@return number share of the required members that the value has
local function likeness(schema, value)
  local required, count = schema.required or {}, 0
  if json.type(value) ~= schema.type then
    return 0
  end
  for _, name in ipairs(required) do
    count = count + (value[name] ~= nil and 1 or 0)
  end
  return required[1] and count / #required or 1
end

---A faulty value fits no alternative, and is taken for the one that it comes closest to.
---@param alternatives table[]
---@param compile Compile
---@param within? string
---@return PartWalk?
local function of_alternatives(alternatives, compile, within)
  local walks = {}
  for i, alternative in ipairs(alternatives) do
    walks[i] = compile(alternative, within)
  end
  return next(walks)
    and function(value, found)
      local closest, best = nil, 0
      for i, alternative in ipairs(alternatives) do
        local share = likeness(alternative, value)
        if share > best and share >= 0.5 then
          closest, best = walks[i], share
        end
      end
      if closest then
        closest(value, found)
      end
    end
end

---@param case table as `notation.tagged` makes them
---@param walk? PartWalk
---@return PartWalk?
local function of_case(case, walk)
  local member = assert(next(case["if"].properties))
  local tag = case["if"].properties[member]
  local default = not case["if"].required and tag.const
  return walk
    and function(value, found)
      if (value[member] or default) == tag.const then
        walk(value, found)
      end
    end
end

---@param name string
---@param walk? PartWalk
---@return PartWalk?
local function of_member(name, walk)
  return walk and function(value, found)
    if value[name] then
      walk(value[name], found)
    end
  end
end

---@param is_array boolean or else an object, whose members are taken in the order of their keys
---@param walk? PartWalk
---@return PartWalk?
local function of_each(is_array, walk)
  return walk
    and function(value, found)
      for _, item in ipairs(is_array and values.array(value) or values.keys(values.object(value))) do
        walk(is_array and item or value[item], found)
      end
    end
end

---@param position Position
---@return PartWalk
local function of_position(position)
  return function(value, found)
    if values.is_object(value) then
      found[#found + 1], found[#found + 2] = position, value
    end
  end
end

---@param name string
---@param named table<string, Shape>
---@param wanted table<string, true> the names of the parts to find
---@return PartWalk? walk nil if the shape has none of them
function walker.new(name, named, wanted)
  ---@type Compile
  local function compile(schema, within, member)
    local steps = {}
    within = schema.title and schema.title:find("/", 1, true) and schema.title or within
    local part = wanted[schema.title] and schema.title or wanted[member] and member
    steps[1] = part and of_position({ name = part, within = within }) or nil
    for _, key in ipairs(values.keys(schema.properties or {})) do
      steps[#steps + 1] = of_member(key, compile(schema.properties[key], within, key))
    end
    for _, case in ipairs(schema.allOf or {}) do
      steps[#steps + 1] = of_case(case, compile(case["then"], within))
    end
    local each = schema.items or schema.additionalProperties
    steps[#steps + 1] = each and of_each(each == schema.items, compile(each, within))
    steps[#steps + 1] = of_alternatives(schema.anyOf or {}, compile, within)
    return steps[1]
      and function(value, found)
        for i = 1, type(value) == "table" and #steps or 0 do
          steps[i](value, found)
        end
      end
  end
  local titled = {}
  for title, shape in pairs(named) do
    titled[title] = notation.limited(shape, { title = title })
  end
  return compile(notation.to_schema(name, titled))
end

return walker
