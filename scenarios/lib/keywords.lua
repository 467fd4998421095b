-- The keywords of JSON Schema 2020-12, all tried in one value. Under `not`, a value that breaks a keyword has
-- to be accepted too, so a single acceptance shows that each is applied both ways.
local json = require("native.json")
local validation = require("scenarios.lib.validation")
local values = require("harness.lua.core.values")
local variations = require("harness.lua.mcp.variations")

local NUMBER, STRING = { type = "number" }, { type = "string" }
local BIRDS, NONE = "\u{1F426}\u{1F426}", json.array()
local DEFINITIONS = { number = NUMBER, text = { ["$anchor"] = "text", type = "string" } }

---A schema, a value that fits it, and one that does not.
---@type table<string, [table, any, any]>
local KEYWORDS = {
  ["the type integer"] = { { type = "integer" }, 2, 2.5 },
  ["the type number"] = { NUMBER, 0, "1" },
  ["the type number, of a boolean"] = { NUMBER, 1.5, true },
  ["the type string"] = { STRING, "", 1 },
  ["the type boolean"] = { { type = "boolean" }, false, 0 },
  ["the type object"] = { { type = "object" }, {}, NONE },
  ["the type object, of null"] = { { type = "object" }, {}, json.null },
  ["a list of types"] = { { type = { "string", "null" } }, json.null, 0 },
  enum = { { enum = { "a", 0, json.null } }, json.null, "A" },
  const = { { const = 0 }, 0, false },
  ["const, of an object"] = { { const = { a = { 1 } } }, { a = { 1 } }, { a = { 2 } } },
  minimum = { { minimum = 0 }, 0, -0.5 },
  maximum = { { maximum = 0 }, 0, 0.5 },
  exclusiveMinimum = { { exclusiveMinimum = 0 }, 0.5, 0 },
  exclusiveMaximum = { { exclusiveMaximum = 0 }, -0.5, 0 },
  multipleOf = { { multipleOf = 3 }, 0, 4 },
  minLength = { { minLength = 3 }, "abc", BIRDS },
  maxLength = { { maxLength = 2 }, BIRDS, "abc" },
  pattern = { { pattern = "b[0-9]" }, "ab1c", "aB1c" },
  items = { { items = NUMBER }, { 1, 2 }, { 1, "two" } },
  prefixItems = { { prefixItems = { STRING }, items = NUMBER }, { "a", 1 }, { 1, 1 } },
  minItems = { { minItems = 1 }, { 0 }, NONE },
  maxItems = { { maxItems = 0 }, NONE, { 0 } },
  uniqueItems = { { uniqueItems = true }, { { a = 1 }, { a = 2 } }, { { a = 1 }, { a = 1 } } },
  contains = { { contains = NUMBER }, { "a", 1 }, { "a" } },
  minContains = { { contains = NUMBER, minContains = 2 }, { 1, 2 }, { 1, "a" } },
  maxContains = { { contains = NUMBER, maxContains = 1 }, { 1, "a" }, { 1, 2 } },
  unevaluatedItems = {
    { allOf = { { prefixItems = { NUMBER } } }, unevaluatedItems = false },
    { 1 },
    { 1, 2 },
  },
  required = { { required = { "a", "b" } }, { a = json.null, b = false }, { a = 1 } },
  ["properties, of an optional member"] = { { properties = { a = NUMBER } }, {}, { a = "one" } },
  ["the schema false"] = { { properties = { a = false } }, { b = 1 }, { a = 1 } },
  ["additionalProperties that is false"] = {
    { properties = { a = NUMBER }, additionalProperties = false },
    { a = 1 },
    { a = 1, b = 2 },
  },
  ["additionalProperties that is a schema"] = { { additionalProperties = NUMBER }, { a = 1 }, { a = "one" } },
  patternProperties = { { patternProperties = { ["^a"] = NUMBER } }, { b = "one" }, { ab = "one" } },
  propertyNames = { { propertyNames = { maxLength = 1 } }, { a = 1 }, { ab = 1 } },
  minProperties = { { minProperties = 1 }, { a = 1 }, {} },
  maxProperties = { { maxProperties = 0 }, {}, { a = 1 } },
  dependentRequired = { { dependentRequired = { a = { "b" } } }, { a = 1, b = 2 }, { a = 1 } },
  dependentSchemas = { { dependentSchemas = { a = { required = { "b" } } } }, { c = 1 }, { a = 1 } },
  unevaluatedProperties = {
    { allOf = { { properties = { a = NUMBER } } }, unevaluatedProperties = false },
    { a = 1 },
    { a = 1, b = 2 },
  },
  allOf = { { allOf = { NUMBER, { minimum = 1 } } }, 1, 0 },
  anyOf = { { anyOf = { STRING, NUMBER } }, 1, NONE },
  oneOf = { { oneOf = { NUMBER, { minimum = 1 } } }, 0, 1 },
  ["if and then"] = { { ["if"] = NUMBER, ["then"] = { minimum = 1 } }, "a", 0 },
  ["if and else"] = { { ["if"] = NUMBER, ["else"] = STRING }, 0, NONE },
  ["$ref"] = { { ["$ref"] = "#/$defs/number" }, 1, "one" },
  ["a keyword beside $ref"] = { { ["$ref"] = "#/$defs/number", minimum = 1 }, 1, 0 },
  ["$anchor"] = { { ["$ref"] = "#text" }, "a", NONE },
}

---@param names string[]
---@return table schema
---@return table value that fits it
local function compose(names)
  local schema, value = { type = "object", properties = {} }, {}
  for i, name in ipairs(names) do
    local member, good, bad = table.unpack(KEYWORDS[name])
    schema.properties["fits" .. i], value["fits" .. i] = member, good
    schema.properties["breaks" .. i], value["breaks" .. i] = { ["not"] = member }, bad
    schema["$defs"] = values.get(member, "$ref") and DEFINITIONS or schema["$defs"]
  end
  return schema, value
end

---@param t Context
---@param validate Validate of a subject that is known to validate
return function(t, validate)
  local check = t:check("schema:dialect:default-2020-12")
  local negation = validate(validation.around({ ["not"] = NUMBER }), { it = 1 })
  if validation.expect(check, negation, false, "1, which breaks not,").broken then
    return
  end
  local names = values.keys(KEYWORDS)
  local ruling = validate(compose(names))
  if ruling.is_refused then
    names = variations.narrow(names, function(part)
      t:renew_deadline()
      local attempt = validate(compose(part))
      ruling = attempt.is_refused and attempt or ruling
      return attempt.is_refused
    end)
  end
  local keyword = KEYWORDS[names[1]]
  local words = ("%s: %s for %s, and %s for the same under not,"):format(
    names[1],
    values.show(keyword[2]),
    values.show(keyword[1]),
    values.show(keyword[3])
  )
  validation.expect(check, ruling, true, names[2] and "a value that fits each keyword" or words)
end
