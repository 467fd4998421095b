-- The constructs of JSON Schema 2020-12 that a tool's schemas may have, each with a value that fits it.
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local schemas = {}

local STRING, NUMBER = { type = "string" }, { type = "number" }

---The schema of a member, and its value. Each means the same in draft 7, or is ignored there.
---@type table<string, { [1]: table|boolean, [2]: any }>
local MEMBERS = {
  ["the empty schema"] = { {}, json.null },
  ["a list of types"] = { { type = { "string", "null" } }, json.null },
  ["the type null"] = { { type = "null" }, json.null },
  ["anyOf with null"] = { { anyOf = { STRING, { type = "null" } }, default = json.null }, json.null },
  ["oneOf"] = { { oneOf = { STRING, NUMBER } }, 0 },
  ["allOf and not"] = { { allOf = { STRING, { ["not"] = { const = "a" } } } }, "" },
  ["if, then and else"] = { { ["if"] = STRING, ["then"] = { minLength = 1 }, ["else"] = NUMBER }, 0 },
  ["an enum of several types"] = { { enum = { 1, "a", false, json.null } }, false },
  ["an enum of integers"] = { { type = "integer", enum = { 0, 1 } }, 0 },
  ["a const that is an object"] = { { const = { a = { 1 } } }, { a = { 1 } } },
  ["an array without items"] = { { type = "array" }, json.array() },
  ["items that are true"] = { { type = "array", items = true }, { 1, "a" } },
  ["prefixItems"] = { { type = "array", prefixItems = { STRING, NUMBER } }, { "a", 1 } },
  ["an object without properties"] = { { type = "object" }, { a = 1 } },
  ["additionalProperties that is a schema"] = {
    { type = "object", additionalProperties = NUMBER },
    { a = 1 },
  },
  ["additionalProperties that is false"] = { { type = "object", additionalProperties = false }, {} },
  ["patternProperties"] = { { type = "object", patternProperties = { ["^a"] = NUMBER } }, { ab = 1 } },
  ["a nested true"] = { { type = "object", properties = { a = true, b = false } }, { a = 1 } },
  ["members named as keywords"] = {
    { type = "object", properties = { type = STRING, properties = STRING, required = STRING } },
    { type = "a", required = "b" },
  },
  ["exclusive and fractional bounds"] = { { type = "number", exclusiveMinimum = 0, maximum = 0.5 }, 0.25 },
  ["bounds beyond 32 bits"] = {
    { type = "integer", minimum = 1 - (1 << 53), maximum = (1 << 53) - 1 },
    1 << 33,
  },
  ["an integer where a number may be"] = { NUMBER, 1 },
  ["a pattern"] = { { type = "string", pattern = "^[a-z]+\\d?$" }, "a1" },
  ["a length in characters beyond ASCII"] = { { type = "string", maxLength = 2 }, "\u{E9}\u{1F426}" },
  ["a format of its own"] = { { type = "string", format = "mcpspar-colour" }, "teal" },
  ["a keyword of its own"] = { { type = "string", ["x-mcpspar"] = { level = 1 } }, "a" },
  ["annotations"] = { { type = "string", examples = { "a" }, deprecated = true, ["$comment"] = "" }, "a" },
  ["a $ref into $defs"] = { { ["$ref"] = "#/$defs/text", description = "Beside it." }, "a" },
  ["a $ref that is recursive"] = { { ["$ref"] = "#/$defs/tree" }, { children = { {} } } },
  ["a $ref with escapes"] = { { ["$ref"] = "#/$defs/a~1b%20c" }, "a" },
}

local DEFINITIONS = {
  text = STRING,
  ["a/b c"] = STRING,
  tree = {
    type = "object",
    properties = { children = { type = "array", items = { ["$ref"] = "#/$defs/tree" } } },
  },
}

---Keywords of the root.
local ROOTS = {
  ["an empty required"] = { required = json.array() },
  ["anyOf at the root"] = { anyOf = { { required = { "absent" } }, { type = "object" } } },
  ["additionalProperties at the root"] = { additionalProperties = true },
  ["a title at the root"] = { title = "" },
  ["an $id"] = { ["$id"] = "urn:example:mcpspar:schema" },
}

---What the variations apply to.
schemas.PLAIN = { schema = { type = "object" } }

---@param varied { schema: table, members?: table<string, table> } what `PLAIN` has become
---@return table schema
---@return table value
function schemas.compose(varied)
  local schema, value = values.merge(varied.schema), varied.members and {} or { given = 1 }
  for name, member in pairs(varied.members or {}) do
    schema.properties = values.merge(schema.properties, { [name] = member[1] })
    schema["$defs"] = values.get(member[1], "$ref") and DEFINITIONS or schema["$defs"]
    value[name] = member[2]
  end
  return schema, value
end

---@param revision string
---@return Variation[] variations of the kind "schema"
function schemas.variations(revision)
  local all = {}
  -- The legacy revisions have only objects as the schemas of a tool's own members.
  local members =
    values.merge(MEMBERS, protocol.is_modern(revision) and { ["the schema true"] = { true, 1 } } or nil)
  for _, name in ipairs(values.keys(members)) do
    local path = { "members", (name:gsub("%W+", "_")) }
    all[#all + 1] = { name = name, kind = "schema", path = path, value = members[name] }
  end
  all[#all + 1] =
    { name = "a value that is an empty object", kind = "schema", path = { "members" }, value = {} }
  for _, name in ipairs(values.keys(ROOTS)) do
    local keyword, value = next(ROOTS[name])
    all[#all + 1] = { name = name, kind = "schema", path = { "schema", keyword }, value = value }
  end
  return all
end

return schemas
