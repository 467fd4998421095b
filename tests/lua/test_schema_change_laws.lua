-- Random schemas and random edits to them, with the validator as the judge of what is said about each pair.
local compare = require("harness.lua.commands.compare.schemas")
local extra_properties = require("harness.lua.commands.compare.properties")
local json = require("native.json")
local schema = require("native.schema")
local subschemas = require("harness.lua.core.subschemas")
local values = require("harness.lua.core.values")

local PAIRS = tonumber(os.getenv("MCPSPAR_SCHEMA_PAIRS")) or 1500
local NAMES = { "a", "b", "ab", "type" }
local TYPES = { "string", "integer", "number", "boolean", "null", "object", "array" }
local SCALARS =
  { json.null, true, false, -1, 0, 0.5, 1, 1.5, 2, 3, 4, 6, "", "a", "b", "ab", "abc", "1", "éé" }

local random = math.random

local function one_of(list)
  return list[random(#list)]
end

local function several(most, make)
  local list = json.array()
  for i = 1, random(most) do
    list[i] = make()
  end
  return list
end

local function some_of(list)
  local first = one_of(list)
  return values.filter(list, function(item)
    return item == first or random(#list) == 1
  end)
end

local function by_name(names, make)
  local object = {}
  for _, name in ipairs(some_of(names)) do
    object[name] = make()
  end
  return object
end

local function new_value(depth)
  local kind = depth > 0 and random(5) or 5
  local function inner()
    return new_value(depth - 1)
  end
  if kind == 1 then
    return random(6) == 1 and json.array() or several(3, inner)
  elseif kind == 2 then
    return random(6) == 1 and {} or by_name({ "other", table.unpack(NAMES) }, inner)
  end
  return one_of(SCALARS)
end

local MAKERS = {}
local function maker(keywords, make)
  for keyword in keywords:gmatch("%S+") do
    MAKERS[#MAKERS + 1] = { keyword = keyword, make = make }
  end
end
local function picker(keywords, pick, list)
  maker(keywords, function()
    return pick(list)
  end)
end
picker("minimum maximum exclusiveMinimum exclusiveMaximum", one_of, { -1, 0, 0.5, 1, 2, 3 })
picker("minLength maxLength minItems maxItems minProperties maxProperties", one_of, { 0, 1, 2, 3 })
picker("minContains maxContains", one_of, { 0, 1, 2 })
picker("multipleOf", one_of, { 0.5, 1, 2, 3 })
picker("pattern", one_of, { "^a", "b$", "^[a-z]+$", "\\d" })
picker("uniqueItems", one_of, { true, false })
picker("type type type type", one_of, TYPES)
picker("type", some_of, TYPES)
picker("required required", some_of, NAMES)
picker("enum", some_of, SCALARS)
maker("const", function()
  return new_value(1)
end)
maker("dependentRequired", function()
  return { [one_of(NAMES)] = some_of(NAMES) }
end)
maker(
  "items items additionalProperties additionalProperties not if then else contains propertyNames unevaluatedProperties",
  function(inner)
    return inner()
  end
)
maker("allOf anyOf anyOf oneOf prefixItems", function(inner)
  return several(3, inner)
end)
maker("properties properties properties properties dependentSchemas", function(inner)
  return by_name(NAMES, inner)
end)
maker("patternProperties", function(inner)
  return by_name({ "^a", "b$" }, inner)
end)

local new_schema

local function set_keyword(target, depth)
  local chosen = one_of(MAKERS)
  -- A reference goes only where the value is a part of the one before, so that no loop is endless.
  local may_refer = chosen.keyword == "properties" or chosen.keyword == "items"
  target[chosen.keyword] = chosen.make(function()
    return may_refer and random(5) == 1 and { ["$ref"] = one_of({ "#", "#/$defs/shared" }) }
      or new_schema(depth - 1)
  end)
  if chosen.keyword == "then" or chosen.keyword == "else" then
    target["if"] = new_schema(depth - 1)
  end
end

function new_schema(depth)
  if random(8) == 1 then
    return random(2) == 1
  elseif depth <= 0 then
    return { type = one_of(TYPES) }
  end
  local made = {}
  for _ = 1, random(3) do
    set_keyword(made, depth)
  end
  return made
end

local function edited(original)
  local copy = json.decode(json.encode(original))
  for _ = 1, random(2) do
    local target = one_of(values.filter(subschemas.all(copy), function(place)
      return type(place.schema) == "table"
    end)).schema
    local keyword = random(2) == 1 and next(target) and one_of(values.keys(target))
    if keyword and keyword ~= "$defs" then
      target[keyword] = nil
    else
      set_keyword(target, 1)
    end
  end
  return copy
end

local function has_member(value, names)
  for key, member in pairs(type(value) == "table" and value or {}) do
    if names[key] or has_member(member, names) then
      return true
    end
  end
  return false
end

---Returns the class that the pair was given as a whole.
local function examine(member, old, new, pool)
  local inner, outer = old, new
  if member == "outputSchema" then
    inner, outer = new, old
  end
  local allows <close>, demands = schema.compile(inner), schema.compile(outer)
  local function is_counterexample(value)
    return (member == "outputSchema" or values.is_object(value))
      and allows:validate(value) == "valid"
      and demands:validate(value) == "invalid"
  end
  local function refute(claim, value)
    error(("%s: %s, and yet %s"):format(json.encode({ member, old, new }), claim, json.encode(value)))
  end
  local said, new_names = {}, {}
  for _, change in ipairs(compare(member, old, new)) do
    said[change.class] = true
    if change.class == "breaking" and not is_counterexample(change.example) then
      refute("breaking", change.example)
    end
  end
  if said.breaking or said.undecided then
    assert(not said.compatible)
    return said.breaking and "breaking" or "undecided"
  end
  -- A new optional property passes the gate without being called compatible: no caller sent it before.
  local extra = extra_properties(old, new)
  for _, property in ipairs(member == "inputSchema" and not said.compatible and extra or {}) do
    new_names[property.name] = true
  end
  for _, value in ipairs(pool) do
    if is_counterexample(value) and not has_member(value, new_names) then
      refute("nothing breaks", value)
    end
  end
  return "compatible"
end

local tests = {}

function tests.nothing_is_passed_that_has_a_counterexample_and_every_example_is_one()
  math.randomseed(18)
  local pool, counts = {}, { breaking = 0, undecided = 0, compatible = 0 }
  for i = 1, 600 do
    pool[i] = i % 2 == 0 and new_value(2) or { [one_of(NAMES)] = new_value(2) }
  end
  for i = 1, PAIRS do
    local old = values.merge(values.object(new_schema(3)), { ["$defs"] = { shared = new_schema(2) } })
    local new = i % 10 == 0 and values.merge(values.object(new_schema(2)), { ["$defs"] = old["$defs"] })
      or edited(old)
    local class = examine(i % 3 == 0 and "inputSchema" or "outputSchema", old, new, pool)
    counts[class] = counts[class] + 1
  end
  -- Calling everything undecided would keep the law too.
  assert(counts.undecided < PAIRS / 10 and counts.breaking > PAIRS / 10 and counts.compatible > PAIRS / 10)
end

-- Random pairs seldom differ at just one value. A schema that allows just one goes to the edge of each keyword.
function tests.a_single_value_is_passed_only_if_it_is_valid()
  math.randomseed(19)
  for _ = 1, PAIRS // 3 do
    local old = values.merge(values.object(new_schema(random(2))), { ["$defs"] = { shared = new_schema(1) } })
    for _ = 1, 12 do
      local value = new_value(random(3) - 1)
      examine("outputSchema", old, { const = value }, { value })
    end
  end
end

return tests
