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

---@param cases table[] as `notation.tagged` makes them
---@param compile Compile
---@param within? string
---@return PartWalk?
local function of_cases(cases, compile, within)
  local walks, member, default = {}, nil, nil
  for _, case in ipairs(cases) do
    member = assert(next(case["if"].properties))
    local tag = case["if"].properties[member].const
    walks[tag], default = compile(case["then"], within), not case["if"].required and tag or default
  end
  return next(walks)
    and function(value, found)
      local walk = walks[value[member] or default]
      if walk then
        walk(value, found)
      end
    end
end

---@param is_array boolean or else an object, whose members are taken in the order of their keys
---@param walk? PartWalk
---@return PartWalk?
local function of_each(is_array, walk)
  return walk
    and function(value, found)
      local items = is_array and values.array(value) or values.keys(values.object(value))
      for i = 1, #items do
        walk(is_array and items[i] or value[items[i]], found)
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
    within = schema.title and schema.title:find("/", 1, true) and schema.title or within
    local part = wanted[schema.title] and schema.title or wanted[member] and member
    local position, keys, of_key, steps = part and { name = part, within = within }, {}, {}, {}
    for _, key in ipairs(values.keys(schema.properties or {})) do
      of_key[key] = compile(schema.properties[key], within, key)
      keys[#keys + 1] = of_key[key] and key
    end
    steps[#steps + 1] = of_cases(schema.allOf or {}, compile, within)
    local each = schema.items or schema.additionalProperties
    steps[#steps + 1] = each and of_each(each == schema.items, compile(each, within))
    steps[#steps + 1] = of_alternatives(schema.anyOf or {}, compile, within)
    return (position or keys[1] or steps[1])
        and function(value, found)
          if type(value) ~= "table" then
            return
          elseif position and values.is_object(value) then
            found[#found + 1], found[#found + 2] = position, value
          end
          for i = 1, #keys do
            local inner = value[keys[i]]
            if inner then
              of_key[keys[i]](inner, found)
            end
          end
          for i = 1, #steps do
            steps[i](value, found)
          end
        end
      or nil
  end
  local titled = {}
  for title, shape in pairs(named) do
    titled[title] = notation.limited(shape, { title = title })
  end
  return compile(notation.to_schema(name, titled))
end

return walker
