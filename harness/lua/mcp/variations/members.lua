-- Derives from a message's shape what else its sender could have written: each optional member left out
-- or present, each type and kind of value, and members that the revision does not know.
local compile = require("native.schema").compile
local json = require("native.json")
local samples = require("harness.lua.mcp.variations.samples")
local shapes = require("harness.lua.mcp.shapes")
local values = require("harness.lua.core.values")

local members = {}

local FRACTIONS = { 0, 1, 0.5 }
local ANY_OBJECT = { {}, { [samples.UNKNOWN_MEMBER] = { level = 1 } } }
local KINDS = { extensions = "extension", [samples.UNKNOWN_MEMBER] = "unknown" }
local TRACE = "00-7d3c1b0e9a8f4c2d8e6f5a4b3c2d1e0f-1a2b3c4d5e6f7081-01"

---@class MemberName
---@field member string its name; for an item, its tag or else the name of its list
---@field owner? string the same of what it is in

---A position in a message.
---@class Place: MemberName
---@field path (string|integer)[]
---@field bases table<integer, any>
---@field label string the path, for a person
---@field is_listed? boolean it is in an item of a list
---@field found Variation[]

---@param place Place
---@param key string|integer
---@param base any what the place holds if the plain form has nothing there
---@param item? string what to call it, if it is an item
---@return Place
local function below(place, key, base, item)
  local depth = #place.path
  return {
    path = values.merge(place.path, { [depth + 1] = key }),
    bases = values.merge(place.bases, { [depth] = base }),
    label = item and ("%s[%s]"):format(place.label, item == place.member and "" or item)
      or ("%s.%s"):format(place.label, (tostring(key):gsub("^io%.modelcontextprotocol/", ""))),
    member = item or key,
    owner = place.member,
    is_listed = place.is_listed or item ~= nil,
    found = place.found,
  }
end

---@param by_member table<string, any>
---@param place MemberName
---@return any
local function look_up(by_member, place)
  return by_member[("%s.%s"):format(place.owner, place.member)] or by_member[place.member]
end

---@param place Place
---@param value any
local function add(place, value)
  local words = value == nil and " left out" or " = " .. values.show(value, 60)
  table.insert(place.found, {
    name = place.label .. (value == samples.OBJECT and " = an object of every type of value" or words),
    kind = KINDS[place.member] or "member",
    path = place.path,
    bases = place.bases,
    value = value,
  })
end

---@param schema table
---@param value any
---@return boolean
local function fits(schema, value)
  return compile(schema):validate(value) == "valid"
end

---@param schema table
---@param tag? string
---@return { schema: table, tag?: string }[] branches the schema itself, unless it is one of several
local function branches_of(schema, tag)
  local all = {}
  for _, option in ipairs(schema.anyOf or schema.allOf or {}) do
    local chosen = values.get(option, "if", "properties")
    local name = chosen and chosen[next(chosen)].const
    for _, branch in
      ipairs(
        not samples.FIXED[name] and branches_of(option["then"] or option, name or tag or schema.tag) or {}
      )
    do
      all[#all + 1] = branch
      if chosen then
        local required = values.merge(branch.schema.required)
        required[#required + 1] = values.get(option, "if", "required", 1)
        local properties = values.merge(branch.schema.properties, chosen)
        branch.schema = { type = "object", properties = properties, required = json.array(required) }
      end
    end
  end
  return all[1] and all or { { schema = schema, tag = tag } }
end

---@param schema table
---@param place MemberName
---@return any[]? choices nil if its values are made of parts
local function choices_for(schema, place)
  local has_parts = schema.properties or schema.anyOf or values.get(schema, "items", "properties")
  local given = (not has_parts or place.member == "elicitation") and look_up(samples.OF, place)
  if given then
    return values.filter(given, function(sample)
      return fits(schema, sample)
    end)
  end
  return schema.enum
    or schema.const and { schema.const }
    or schema.type == "boolean" and { true, false }
    or schema.maximum == 1 and FRACTIONS
    or schema.type == "object" and not (has_parts or schema.additionalProperties) and ANY_OBJECT
    or nil
end

---@param schema table
---@param place MemberName
---@return any value with only what is required
local function least(schema, place)
  local branch = branches_of(schema)[1]
  local choices, object = choices_for(branch.schema, place), {}
  if choices then
    return choices[1]
  elseif branch.schema.items then
    return { least(branch.schema.items, place) }
  end
  assert(branch.schema.type == "object", "there is no sample of " .. place.member)
  for _, name in ipairs(branch.schema.required or {}) do
    object[name] =
      least(branch.schema.properties[name], { member = name, owner = branch.tag or place.member })
  end
  return object
end

---@type fun(schema: table, value: any, place: Place)
local vary

---@param value any
---@param place Place
---@return boolean
local function may_be_left_out(value, place)
  local has_parts = type(value) == "table" and next(value) ~= nil
  return not look_up(samples.NEEDED, place) and (not has_parts or look_up(samples.DISPENSABLE, place))
end

---@param schema table
---@param object table
---@param place Place
local function vary_members(schema, object, place)
  for _, name in ipairs(values.keys(schema.properties)) do
    local inner, value = below(place, name, object), object[name]
    if not look_up(samples.FIXED, inner) then
      vary(schema.properties[name], value, inner)
      if value ~= nil and not values.has(schema.required, name) and may_be_left_out(value, inner) then
        add(inner, nil)
      end
    end
  end
  if place.member == "_meta" then
    add(below(place, samples.META_KEY, object), samples.OBJECT)
    add(below(place, "traceparent", object), TRACE)
  elseif place.member ~= "result" or #values.keys(schema.properties) > 1 then
    -- A result that has only _meta is one that the specification calls empty.
    add(below(place, samples.UNKNOWN_MEMBER, object), samples.OBJECT)
  end
end

---A prompt's message is of the kind of its content.
---@param schema table
---@param place Place of the list
---@return { schema: table, tag?: string }[]
local function kinds_of_item(schema, place)
  local content = place.member == "messages"
    and place.path[1] == "result"
    and values.get(schema, "properties", "content")
  local kinds = branches_of(content or schema)
  for _, kind in ipairs(content and kinds or {}) do
    local only = { anyOf = { kind.schema }, tag = kind.tag }
    kind.schema = values.merge(schema, { properties = values.merge(schema.properties, { content = only }) })
  end
  return kinds
end

---Varies the first item of each kind, and adds one of each kind that is missing.
---@param schema table of the items
---@param list table an array, or an object whose members have any names
---@param place Place
local function vary_items(schema, list, place)
  local is_array = json.type(list) == "array"
  for i, branch in ipairs(kinds_of_item(schema, place)) do
    local held = values.filter(values.keys(list), function(key)
      return fits(branch.schema, list[key])
    end)[1]
    local key = is_array and (held or #list + i) or "added_" .. i
    vary(branch.schema, list[key], below(place, key, list, branch.tag or place.member))
  end
end

---@param schema table of a list or an object
---@param value any
---@param place Place
local function vary_parts(schema, value, place)
  local is_new = value == nil
  if schema.items then
    vary_items(schema.items, value or json.array(), place)
    if (is_new or value[1]) and not look_up(samples.NEVER_EMPTY, place) then
      add(place, json.array())
    end
    return
  elseif schema.properties then
    value = value or least(schema, place)
    vary_members(schema, value, place)
  elseif place.member == "properties" then
    vary_items(schema.additionalProperties, value or {}, place)
  end
  if is_new then
    add(place, least(schema, place))
  end
end

function vary(schema, value, place)
  local is_naming = not place.is_listed and look_up(samples.NAMING, place)
  local branches, is_root = branches_of(schema), #place.path == 1
  if branches[2] or schema.tag then
    local own = values.filter(branches, function(branch)
      return value == nil or fits(branch.schema, value)
    end)[1]
    for _, branch in ipairs(branches) do
      if branch == own then
        vary(branch.schema, value, is_root and place or values.merge(place, { member = branch.tag }))
      elseif not (is_naming or is_root) then
        add(place, least(branch.schema, values.merge(place, { member = branch.tag })))
      end
    end
    return
  end
  local choices = choices_for(schema, place)
  if not choices then
    return vary_parts(schema, value, place)
  end
  for i, choice in ipairs(choices) do
    if not values.same(choice, value) and not (is_naming and (value ~= nil or i > 1)) then
      add(place, choice)
    end
  end
end

---The paths begin with `part`, so the variations apply to a whole message.
---@param revision string
---@param shape string a method, or "METHOD result"
---@param part "params"|"result"
---@param plain? table what the plain message has there
---@return Variation[] variations of the kinds "member", "unknown" and "extension"
function members.of(revision, shape, part, plain)
  local schema = assert(shapes.schema(revision, shape), shape)
  local place = { path = { part }, bases = {}, label = part, member = part, found = {} }
  vary(schema, plain, place)
  if part == "params" and plain and not next(plain) then
    add(place, nil)
  end
  return place.found
end

return members
