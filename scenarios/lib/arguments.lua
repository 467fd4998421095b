-- Arguments made from a tool's inputSchema: the fewest and plainest that fit it, or others.
local json = require("native.json")
local schemas = require("requirements.lib.schemas")
local values = require("harness.lua.core.values")

local get = values.get

local arguments = {}

local DEEPEST, DEEPEST_OPTIONAL, MOST_TRIES, LONGEST = 12, 3, 500, 1000
local BY_FORMAT = {
  date = "2026-01-02",
  time = "03:04:05Z",
  ["date-time"] = "2026-01-02T03:04:05Z",
  duration = "PT1S",
  uuid = "00000000-0000-4000-8000-000000000000",
  uri = "data:,mcpspar",
}

-- A made-up address could send the tool to somebody else.
local ADDRESSES = { "email", "idn-email", "hostname", "idn-hostname", "ipv4", "ipv6" }

---Makes arguments other than the plainest.
---@class ArgumentChooser
---@field below fun(count: integer): integer chooses among so many, of which 0 is the plainest
---@field candidates fun(schema: table): any[] values to try first

---@class Maker
---@field chooser? ArgumentChooser
---@field root table
---@field revision string
---@field tries integer
---@field stuck_at? string the first place for which nothing was found

---@param root table
---@param reference any
---@return any
local function follow(root, reference)
  local pointer = type(reference) == "string" and reference:match("^#(.*)")
  local found = pointer and root
  for token in (pointer or ""):gmatch("/([^/]*)") do
    found = get(found, (token:gsub("~1", "/"):gsub("~0", "~")))
  end
  return found
end

---@param a table
---@param b table
---@return table schema roughly what both demand; the validator has the last word
local function combine(a, b)
  local required = json.array(values.merge(values.array(a.required)))
  for _, name in ipairs(values.array(b.required)) do
    required[#required + 1] = not values.has(required, name) and name or nil
  end
  local properties = values.merge(values.object(b.properties), values.object(a.properties))
  return values.merge(b, a, { required = required, properties = properties })
end

---@param maker Maker
---@param source any
---@param depth integer
---@return table schema with its reference and its allOf worked in
local function flatten(maker, source, depth)
  local flat = values.merge(values.object(source))
  local parts = values.merge(values.array(flat.allOf))
  parts[#parts + 1] = follow(maker.root, flat["$ref"])
  flat.allOf, flat["$ref"] = nil, nil
  for _, part in ipairs(parts) do
    maker.tries = maker.tries + 1
    if depth < DEEPEST and maker.tries < MOST_TRIES then
      flat = combine(flat, flatten(maker, part, depth + 1))
    end
  end
  return flat
end

---@param value any
---@return integer
local function count(value)
  return math.min(math.tointeger(value) or 0, LONGEST)
end

---@param flat table
---@return any[]
local function texts(flat)
  if BY_FORMAT[flat.format] or values.has(ADDRESSES, flat.format) then
    return { BY_FORMAT[flat.format] }
  end
  local least = math.max(count(flat.minLength), 1)
  return { "mcpspar", ("a"):rep(least), ("A"):rep(least), ("1"):rep(least), "a1", "A1", "" }
end

---@param flat table
---@return any[]
local function numbers(flat)
  local low = tonumber(flat.minimum) or tonumber(flat.exclusiveMinimum)
  local high = tonumber(flat.maximum) or tonumber(flat.exclusiveMaximum)
  local step = tonumber(flat.multipleOf) or 1
  local found = { 1, 0 }
  found[#found + 1] = flat.minimum
  found[#found + 1] = low and step > 0 and (low // step + 1) * step or nil
  found[#found + 1] = high and step > 0 and -(-high // step + 1) * step or nil
  found[#found + 1] = flat.maximum
  found[#found + 1] = low and high and low / 2 + high / 2
  return values.filter(found, function(number)
    return type(number) ~= "number" or math.abs(number) < math.huge
  end)
end

---@param maker Maker
---@param choices integer
---@return integer
local function choose(maker, choices)
  return maker.chooser and choices > 1 and maker.chooser.below(choices) or 0
end

local make

---@param maker Maker
---@param flat table
---@param pointer string
---@param depth integer
---@return table?
local function object(maker, flat, pointer, depth)
  local made = {}
  for _, name in ipairs(values.array(flat.required)) do
    local member = get(flat.properties, name) or flat.additionalProperties
    made[tostring(name)] = make(maker, member, ("%s/%s"):format(pointer, name), depth + 1)
    if made[tostring(name)] == nil then
      return nil
    end
  end
  for _, name in ipairs(maker.chooser and values.keys(values.object(flat.properties)) or {}) do
    if made[name] == nil and depth < DEEPEST_OPTIONAL and choose(maker, 2) == 1 then
      made[name] = make(maker, flat.properties[name], ("%s/%s"):format(pointer, name), depth + 1)
    end
  end
  return made
end

---@param maker Maker
---@param flat table
---@param pointer string
---@param depth integer
---@return any[]?
local function array(maker, flat, pointer, depth)
  local made, prefix = json.array(), values.array(flat.prefixItems or flat.items)
  local least = math.max(count(flat.minItems), flat.contains and 1 or 0)
  local room = math.min((math.tointeger(flat.maxItems) or LONGEST) - least, 2)
  for i = 1, least + choose(maker, depth < DEEPEST_OPTIONAL and room + 1 or 1) do
    made[i] =
      make(maker, prefix[i] or flat.contains or flat.items, ("%s/%d"):format(pointer, i - 1), depth + 1)
    if made[i] == nil then
      return nil
    end
  end
  return made
end

---@param maker Maker
---@param flat table
---@param kind any
---@param pointer string
---@param depth integer
---@return any[]
local function of_type(maker, flat, kind, pointer, depth)
  if kind == "object" or kind == "array" then
    return { (kind == "object" and object or array)(maker, flat, pointer, depth) }
  elseif kind == "integer" or kind == "number" then
    return numbers(flat)
  end
  return kind == "boolean" and { false, true } or kind == "null" and { json.null } or texts(flat)
end

---@param maker Maker
---@param source any
---@param candidates any[]
---@return any first that the subschema does not refuse
local function first_fitting(maker, source, candidates)
  local root = maker.root
  local whole = { allOf = { values.object(source) }, ["$schema"] = root["$schema"] }
  whole["$defs"], whole.definitions = root["$defs"], root.definitions
  for _, candidate in ipairs(candidates) do
    maker.tries = maker.tries + 1
    if maker.tries < MOST_TRIES and schemas.apply(whole, candidate, maker.revision) ~= "invalid" then
      return candidate
    end
  end
end

---@param maker Maker
---@param source any
---@param pointer string
---@param depth integer
---@return any value nil if none was found
function make(maker, source, pointer, depth)
  maker.tries = maker.tries + 1
  if depth > DEEPEST or maker.tries >= MOST_TRIES then
    return nil
  end
  local flat, value = flatten(maker, source, depth), nil
  local function try(candidates)
    if value == nil then
      value = first_fitting(maker, source, candidates)
    end
    return value ~= nil
  end
  for _, offered in ipairs({
    maker.chooser and depth > 0 and maker.chooser.candidates(flat) or {},
    { flat.const },
    { flat.default },
    values.array(flat.examples),
    values.array(flat.enum),
  }) do
    try(depth > 0 and offered or {})
  end
  local alternatives = values.array(flat.anyOf or flat.oneOf)
  flat.anyOf, flat.oneOf = nil, nil
  local first = choose(maker, #alternatives)
  for i = 0, value == nil and #alternatives - 1 or -1 do
    local alternative = alternatives[(first + i) % #alternatives + 1]
    if try({ make(maker, combine(flatten(maker, alternative, depth), flat), pointer, depth + 1) }) then
      break
    end
  end
  local kind = flat.type or (next(values.object(flat.properties)) or depth == 0) and "object" or "string"
  for _, each in ipairs(type(kind) == "table" and kind or { kind }) do
    if value ~= nil or try(of_type(maker, flat, each, pointer, depth)) then
      return value
    end
  end
  maker.stuck_at = maker.stuck_at or pointer
end

---@param source any the tool's inputSchema
---@param revision string
---@param chooser? ArgumentChooser
---@return table? made
---@return string? why_not
function arguments.fitting(source, revision, chooser)
  local maker = { root = values.object(source), revision = revision, tries = 0, chooser = chooser }
  local made = make(maker, maker.root, "", 0)
  if not values.is_object(made) then
    local place = (maker.stuck_at or "") ~= "" and values.clip(maker.stuck_at) or "the arguments as a whole"
    return nil, "no value was found for " .. place
  end
  local answer, problem = schemas.apply(maker.root, made, revision)
  if problem then
    local words = answer == "invalid" and "%s would have to be %s" or "%s cannot be validated: %s"
    return nil, values.clip(words:format("arguments" .. problem.pointer, problem.words))
  end
  return made
end

return arguments
