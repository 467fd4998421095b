-- Turns a sound JSON Schema into a formula, one keyword at a time.
local Redactor = require("harness.lua.trace.redactor")
local compile = require("native.schema").compile
local json = require("native.json")
local subschemas = require("harness.lua.core.subschemas")
local values = require("harness.lua.core.values")

---One demand of a schema. The schema's formula is all of them.
---@class Demand
---@field formula Formula
---@field pointer string
---@field keyword string
---@field name? string the property that it is about
---@field inner? Subschema a schema whose own demands make it up,
---@field wrap? fun(formula: Formula): Formula each of them by way of this
---@field selector? Formula the names of the members that it is about

---@class Translation
---@field f Formulas
---@field root any
---@field is_draft_7 boolean
---@field has_inner_ids boolean so references cannot be followed from the root
---@field unused table<table, table<string, true>> by schema, the properties that its values never have
---@field done table<table, Formula|false> false while it is being translated
---@field loops table<table, Formula> what stands for a schema inside itself
local Translation = {}
Translation.__index = Translation

---@alias Keyword fun(doc: Translation, value: any, schema: table, add: Add, at: string): Formula?
---@alias Add fun(demand: table)

---@type table<string, Keyword>
local KEYWORDS = {}

---@param formula Formula
---@return Formula
local function unchanged(formula)
  return formula
end

---@param value any
---@return boolean whether Lua has the very value that the server gave
local function is_exact(value)
  return not (json.type(value) == "number" and type(value) == "table")
    and not (type(value) == "string" and Redactor.has_mask(value))
end

---@param doc Translation
---@param keyword string
---@param value any
---@param type_name? string
---@return Formula
local function opaque(doc, keyword, value, type_name)
  local text = json.encode(value)
  local is_self_contained = not (text:find('ef"', 1, true) or Redactor.has_mask(text))
  return doc.f:opaque(is_self_contained and keyword .. text or nil, type_name)
end

function KEYWORDS.enum(doc, list)
  local f = doc.f
  return f:one_of(list, function(part)
    return not is_exact(part) and f:all({ f:type(assert(json.type(part))), opaque(doc, "const", part) })
      or nil
  end)
end

function KEYWORDS.const(doc, value, schema, add, at)
  return KEYWORDS.enum(doc, { value }, schema, add, at)
end

function KEYWORDS.type(doc, names)
  local types = {}
  for i, name in ipairs(type(names) == "string" and { names } or names) do
    types[i] = doc.f:type(name)
  end
  return doc.f:any(types)
end

---A bound that Lua cannot hold lies between two that it can.
---@param f Formulas
---@param text string
---@param is_strict? boolean
---@return Formula
local function above_roughly(f, text, is_strict)
  local near, between = assert(tonumber(text)), f:opaque(("above %s %s"):format(text, is_strict), "number")
  local margin = math.abs(near) * 1e-12 + 1e-300
  if math.abs(near) + margin == math.huge then
    return between
  end
  local beyond = f:any({ f:about("number", "above", { value = near + margin }), between })
  return f:all({ f:about("number", "above", { value = near - margin }), beyond })
end

for keyword, how in pairs({
  minimum = { "number", "above" },
  exclusiveMinimum = { "number", "above", is_strict = true },
  maximum = { "number", "above", is_strict = true, is_denied = true },
  exclusiveMaximum = { "number", "above", is_denied = true },
  multipleOf = { "number", "multiple" },
  format = { "string", "format" },
  minLength = { "string", "size" },
  maxLength = { "string", "size", is_denied = true },
  minItems = { "array", "size" },
  maxItems = { "array", "size", is_denied = true },
  minProperties = { "object", "size" },
  maxProperties = { "object", "size", is_denied = true },
}) do
  KEYWORDS[keyword] = function(doc, value)
    local type_name, op = how[1], how[2]
    local is_rough = op == "above" and not is_exact(value)
    if not (is_exact(value) or is_rough) or op == "size" and value >= 2 ^ 53 then
      return opaque(doc, keyword, value, type_name)
    end
    value = op == "size" and math.tointeger(value) + (how.is_denied and 1 or 0) or value
    local formula = is_rough and above_roughly(doc.f, value.text, how.is_strict)
      or doc.f:about(type_name, op, { value = value, is_strict = how.is_strict })
    return how.is_denied and doc.f:unless(type_name, formula) or formula
  end
end

---@param doc Translation
---@param pattern string
---@return Formula
local function matching(doc, pattern)
  return is_exact(pattern) and doc.f:about("string", "pattern", { value = pattern })
    or doc.f:opaque(nil, "string")
end
KEYWORDS.pattern = matching

-- The validator passes over these, and a server need not.
for _, keyword in ipairs({ "contentEncoding", "contentMediaType", "contentSchema" }) do
  KEYWORDS[keyword] = function(doc, value)
    return opaque(doc, keyword, value, "string")
  end
end

function KEYWORDS.required(doc, names, _, add)
  for _, name in ipairs(names) do
    add({ name = name, formula = doc.f:about("object", "has", { value = name }) })
  end
end

---@param add Add
---@param held table the schemas by name or by position
---@param at string
---@param wrap fun(key: any, formula: Formula): Formula
local function add_each(add, held, at, wrap)
  for _, key in ipairs(values.keys(held)) do
    add({
      inner = { schema = held[key], pointer = at .. subschemas.token(key) },
      wrap = function(formula)
        return wrap(key, formula)
      end,
    })
  end
end

function KEYWORDS.properties(doc, held, _, add, at)
  add_each(add, held, at, function(name, formula)
    return doc.f:about("object", "member", { value = name, of = formula })
  end)
end

function KEYWORDS.patternProperties(doc, held, _, add, at)
  add_each(add, held, at, function(pattern, formula)
    return doc.f:about("object", "members", { selector = matching(doc, pattern), of = formula })
  end)
end

---@param doc Translation
---@param declaring table[] the schemas whose properties it leaves alone
---@param inner Subschema
---@return table demand
local function other_members(doc, declaring, inner)
  local f, names, declared = doc.f, {}, {}
  for _, schema in ipairs(declaring) do
    names = values.merge(names, schema.properties)
    for _, pattern in ipairs(values.keys(schema.patternProperties or {})) do
      table.insert(declared, matching(doc, pattern))
    end
  end
  local selector = f:no(f:any({ f:enum(values.keys(names)), table.unpack(declared) }))
  local function wrap(formula)
    return f:about("object", "members", { selector = selector, of = formula })
  end
  return { inner = inner, wrap = wrap, selector = selector }
end

function KEYWORDS.additionalProperties(doc, held, schema, add, at)
  add(other_members(doc, { schema }, { schema = held, pointer = at }))
end

---What has been evaluated is known only if every subschema that applies always does.
function KEYWORDS.unevaluatedProperties(doc, held, schema, add, at)
  local applied, seen = { schema }, { [schema] = true }
  for _, one in ipairs(applied) do
    local target = doc:resolve(one["$ref"])
    local is_conditional = one.anyOf or one.oneOf or one["if"] ~= nil or one.dependentSchemas
    if is_conditional or one["$dynamicRef"] or one["$ref"] and not target then
      return opaque(doc, "unevaluatedProperties", schema, "object")
    end
    for _, part in ipairs({ target and target.schema or true, table.unpack(one.allOf or {}) }) do
      applied[#applied + 1], seen[part] = type(part) == "table" and not seen[part] and part or nil, true
    end
  end
  for _, one in ipairs(applied) do
    if one.additionalProperties ~= nil or one ~= schema and one.unevaluatedProperties ~= nil then
      return nil
    end
  end
  add(other_members(doc, applied, { schema = held, pointer = at }))
end

function KEYWORDS.unevaluatedItems(doc, _, schema)
  return opaque(doc, "unevaluatedItems", schema, "array")
end

function KEYWORDS.propertyNames(doc, held)
  return doc.f:about("object", "members", { selector = doc.f:no(doc:formula(held)), of = doc.f.never })
end

function KEYWORDS.dependencies(doc, held, _, add, at)
  local f = doc.f
  local schemas = {}
  for name, demanded in pairs(held) do
    schemas[name] = json.type(demanded) == "array" and { required = demanded } or demanded
  end
  add_each(add, schemas, at, function(name, formula)
    return f:implies(f:all({ f:type("object"), f:about("object", "has", { value = name }) }), formula)
  end)
end
KEYWORDS.dependentRequired, KEYWORDS.dependentSchemas = KEYWORDS.dependencies, KEYWORDS.dependencies

function KEYWORDS.prefixItems(doc, held, _, add, at)
  add_each(add, held, at, function(position, formula)
    return doc.f:about("array", "item", { value = position, of = formula })
  end)
end

---@param doc Translation
---@param first integer
---@param inner Subschema
---@return table demand
local function items_from(doc, first, inner)
  local function wrap(formula)
    return doc.f:about("array", "items", { value = first, of = formula })
  end
  return { inner = inner, wrap = wrap }
end

function KEYWORDS.items(doc, held, schema, add, at)
  if json.type(held) == "array" then
    return KEYWORDS.prefixItems(doc, held, schema, add, at)
  end
  add(
    items_from(doc, #(not doc.is_draft_7 and schema.prefixItems or {}) + 1, { schema = held, pointer = at })
  )
end

function KEYWORDS.additionalItems(doc, held, schema, add, at)
  if json.type(schema.items) == "array" then
    add(items_from(doc, #schema.items + 1, { schema = held, pointer = at }))
  end
end

function KEYWORDS.uniqueItems(doc, is_demanded)
  return is_demanded and doc.f:about("array", "unique", {}) or nil
end

function KEYWORDS.contains(doc, held, schema)
  local f, wanted = doc.f, doc:formula(held)
  local counts = doc.is_draft_7 and {} or schema
  local least, most = counts.minContains or 1, counts.maxContains
  local counted = f:opaque(json.encode({ "contains", wanted.id, least, most or false }), "array")
  return f:all({
    least ~= 0 and f:unless("array", f:about("array", "items", { value = 1, of = f:no(wanted) })) or f.always,
    (most or least ~= 0 and least ~= 1) and counted or f.always,
  })
end

function KEYWORDS.allOf(_, held, _, add, at)
  add_each(add, held, at, function(_, formula)
    return formula
  end)
end

---@param doc Translation
---@param list any[]
---@return Formula[]
local function formulas_of(doc, list)
  local formulas = {}
  for i, schema in ipairs(list) do
    formulas[i] = doc:formula(schema)
  end
  return formulas
end

---Generators write an optional value as a choice between it and null. Its demands are told apart still.
function KEYWORDS.anyOf(doc, held, _, add, at)
  local f, branches = doc.f, formulas_of(doc, held)
  local null = f:type("null")
  local other = #branches == 2 and (branches[2] == null and 1 or branches[1] == null and 2)
  if not other then
    return f:any(branches)
  end
  add_each(add, { [other] = held[other] }, at, function(_, formula)
    return f:any({ formula, null })
  end)
end

function KEYWORDS.oneOf(doc, held)
  local f, branches = doc.f, formulas_of(doc, held)
  local parts = { f:any(branches) }
  for i, branch in ipairs(branches) do
    parts[#parts + 1] = f:implies(branch, f:no(f:any(table.move(branches, 1, i - 1, 1, {}))))
  end
  return f:all(parts)
end

KEYWORDS["not"] = function(doc, held)
  return doc.f:no(doc:formula(held))
end

for keyword, is_met in pairs({ ["then"] = true, ["else"] = false }) do
  KEYWORDS[keyword] = function(doc, held, schema, add, at)
    if schema["if"] ~= nil then
      local f, condition = doc.f, doc:formula(schema["if"])
      local function wrap(formula)
        return f:implies(is_met and condition or f:no(condition), formula)
      end
      add({ inner = { schema = held, pointer = at }, wrap = wrap })
    end
  end
end

KEYWORDS["$ref"] = function(doc, reference, _, add)
  local target = doc:resolve(reference)
  if not target then
    local is_remote = not doc.has_inner_ids and reference:find("^%a+:") and not doc.root["$id"]
    return doc.f:opaque(is_remote and "$ref" .. reference or nil)
  end
  add({ inner = target, wrap = unchanged })
end

KEYWORDS["$dynamicRef"] = function(doc)
  return doc.f:opaque()
end

---The keywords that only the other dialect has, by whether this one is draft 7. A server that names no
---dialect, or the wrong one, may apply them.
local FOREIGN = {
  [true] = {
    "$dynamicRef",
    "dependentRequired",
    "dependentSchemas",
    "prefixItems",
    "unevaluatedItems",
    "unevaluatedProperties",
  },
  [false] = { "additionalItems", "dependencies" },
}

---@param keyword string
---@return boolean whether it bears on which values are valid
function Translation.constrains(keyword)
  return (KEYWORDS[keyword] or subschemas.KEYWORDS[keyword] or keyword:find("^m..Contains$")) ~= nil
end

---@param f Formulas
---@param root any
---@param is_draft_7 boolean
---@param unused? table<table, table<string, true>>
---@return Translation
function Translation.new(f, root, is_draft_7, unused)
  local inner_ids = values.filter(subschemas.all(root), function(place)
    return place.schema ~= root and values.get(place.schema, "$id")
  end)
  local self = { f = f, root = root, is_draft_7 = is_draft_7, unused = unused or {}, done = {}, loops = {} }
  self.has_inner_ids = inner_ids[1] ~= nil
  return setmetatable(self, Translation)
end

---A reference may lead under a keyword that the dialect lacks, where nothing has been checked yet.
---@param reference? string
---@return Subschema?
function Translation:resolve(reference)
  local target = not self.has_inner_ids and subschemas.resolve(self.root, reference) or nil
  if target and self.done[target.schema] == nil then
    local validator <close> = compile(target.schema, self.is_draft_7 and "draft-07" or nil)
    return validator:soundness() == "valid" and target or nil
  end
  return target
end

---@param place Subschema
---@return Demand[]
function Translation:demands(place)
  local schema, demands = values.object(place.schema), {}
  for _, keyword in ipairs(values.keys(schema)) do
    local at = place.pointer .. subschemas.token(keyword)
    local function add(demand)
      demand.keyword, demand.pointer = keyword, demand.inner and demand.inner.pointer or at
      demand.formula = demand.formula or demand.wrap(self:formula(demand.inner.schema))
      demands[#demands + 1] = demand
    end
    -- Draft 7 passes over what stands beside a reference, and many of its validators do not.
    local is_doubtful = values.has(FOREIGN[self.is_draft_7], keyword)
      or self.is_draft_7 and schema["$ref"] and keyword ~= "$ref"
    local translate = KEYWORDS[keyword]
    local formula = translate and is_doubtful and opaque(self, "doubtful " .. keyword, schema[keyword])
      or translate and translate(self, schema[keyword], schema, add, at)
    if formula then
      add({ formula = formula })
    end
  end
  return demands
end

---@param schema table|boolean
---@return Formula
function Translation:formula(schema)
  local f = self.f
  if type(schema) == "boolean" then
    return schema and f.always or f.never
  elseif self.done[schema] == false then
    self.loops[schema] = self.loops[schema] or f:intern(nil, { op = "ref" })
    return self.loops[schema]
  elseif not self.done[schema] then
    self.done[schema] = false
    local parts = {}
    for i, demand in ipairs(self:demands({ schema = schema, pointer = "" })) do
      parts[i] = demand.formula
    end
    for _, name in ipairs(values.keys(self.unused[schema] or {})) do
      parts[#parts + 1] = f:unless("object", f:about("object", "has", { value = name }))
    end
    self.done[schema] = f:all(parts)
    if self.loops[schema] then
      self.loops[schema].of = f:all(parts)
    end
  end
  return self.done[schema] --[[@as Formula]]
end

return Translation
