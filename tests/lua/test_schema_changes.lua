-- Changes such as authors make to a tool's schemas, each with the worst class that it gets as input and as
-- output.
local compare = require("harness.lua.commands.compare.schemas")
local expect = require("tests.lua.expect")
local json = require("native.json")

local DRAFT_7 = '"$schema": "http://json-schema.org/draft-07/schema#"'
local LIST = [[{"type": "object", "required": ["n"], "properties": {"n": %s, "next": {"$ref": "#/$defs/d"}}}]]

local function variants(count, last_type)
  local branches = {}
  for i = 1, count do
    branches[i] = ([[{"type": "object", "required": ["kind", "v%d"], "additionalProperties": false,
      "properties": {"kind": {"const": "k%d"}, "v%d": {"type": "%s"}, "note": {"type": "string"}}}]]):format(
      i,
      i,
      i,
      i == count and last_type or "integer"
    )
  end
  return '{"oneOf": [' .. table.concat(branches, ",") .. "]}"
end

local WIDER, NARROWER, OTHER = "compatible breaking", "breaking compatible", "breaking breaking"
local SAME = "compatible compatible"

-- The old and the new schema of one property, which may refer to itself as #/$defs/d.
local CASES = {
  { WIDER, '{"type": "integer"}', '{"type": "number"}' },
  { WIDER, '{"type": "string"}', '{"anyOf": [{"type": "string"}, {"type": "null"}]}' },
  { SAME, '{"type": ["string", "null"]}', '{"anyOf": [{"type": "null"}, {"type": "string"}]}' },
  { OTHER, '{"type": "string"}', '{"type": "integer"}' },
  { NARROWER, '{"enum": ["a", "b", false]}', '{"enum": ["a", "b"]}' },
  { NARROWER, '{"type": "string"}', '{"enum": ["a", "b"]}' },
  { SAME, '{"enum": [1, 2, 3]}', '{"type": "integer", "exclusiveMinimum": 0.5, "maximum": 3}' },
  { SAME, '{"type": "boolean"}', '{"oneOf": [{"const": true}, {"const": false}]}' },
  { NARROWER, '{"enum": [{"a": [1]}, {"a": [2]}]}', '{"const": {"a": [1]}}' },
  { NARROWER, '{"type": "number", "minimum": 0}', '{"type": "number", "exclusiveMinimum": 0}' },
  { NARROWER, '{"type": "number", "maximum": 0.75}', '{"type": "number", "maximum": 0.7499}' },
  { NARROWER, '{"type": "integer"}', '{"type": "integer", "maximum": 9007199254740991}' },
  { NARROWER, '{"type": "integer"}', '{"type": "integer", "maximum": 9223372036854775807}' },
  { WIDER, '{"maximum": 100}', '{"maximum": 18446744073709551615}' },
  { NARROWER, '{"type": "number"}', '{"type": "number", "minimum": -1e300}' },
  { NARROWER, '{"type": "number", "multipleOf": 0.01}', '{"type": "number", "multipleOf": 0.1}' },
  { OTHER, '{"type": "integer", "multipleOf": 4}', '{"type": "integer", "multipleOf": 6}' },
  { NARROWER, '{"type": "string"}', '{"type": "string", "maxLength": 100000}' },
  { NARROWER, '{"type": "string"}', '{"type": "string", "minLength": 1}' },
  { NARROWER, '{"type": "string"}', '{"type": "string", "pattern": "^[^/]*$"}' },
  { NARROWER, '{"pattern": "^[A-Z]{2}-\\\\d+$"}', '{"pattern": "^[A-Z]{2}-\\\\d+$", "maxLength": 12}' },
  { "breaking undecided", '{"pattern": "^[a-z_]+$"}', '{"pattern": "^[a-z]+$"}' },
  { "breaking undecided", '{"pattern": "^(get|put|del)-v\\\\d$"}', '{"pattern": "^(get|put)-v\\\\d$"}' },
  { "breaking undecided", '{"pattern": "^[a-z]{1,40}$"}', '{"pattern": "^[a-z]{1,32}$"}' },
  { WIDER, '{"enum": ["ab", "cd"]}', '{"type": "string", "pattern": "^[a-z]+$"}' },
  { "undecided compatible", '{"type": "string"}', '{"type": "string", "format": "uuid"}' },
  { "undecided undecided", '{"$ref": "urn:example:one"}', '{"$ref": "urn:example:two"}' },
  { "undecided undecided", '{"type": "text"}', '{"type": "string"}' },
  { NARROWER, '{"items": {"type": "string"}}', '{"items": {"type": "string"}, "uniqueItems": true}' },
  { NARROWER, '{"uniqueItems": true, "maxItems": 50}', '{"uniqueItems": true, "maxItems": 20}' },
  {
    NARROWER,
    '{"uniqueItems": true, "items": {"type": "object", "required": ["a"]}}',
    '{"uniqueItems": true, "items": {"type": "object", "required": ["a"]}, "maxItems": 3}',
  },
  { NARROWER, '{"prefixItems": [true, true]}', '{"prefixItems": [true, {"type": "null"}]}' },
  { NARROWER, '{"type": "array"}', '{"type": "array", "contains": {"const": 1}}' },
  { NARROWER, '{"contains": {"const": 1}}', '{"contains": {"const": 1}, "minContains": 2}' },
  { NARROWER, '{"type": "object"}', '{"type": "object", "properties": {"a": {"type": "string"}}}' },
  { NARROWER, '{"properties": {"a": true}}', '{"properties": {"a": true}, "additionalProperties": false}' },
  { NARROWER, '{"additionalProperties": true}', '{"additionalProperties": {"type": "string"}}' },
  { NARROWER, '{"type": "object"}', '{"type": "object", "propertyNames": {"maxLength": 3}}' },
  { NARROWER, '{"type": "object"}', '{"type": "object", "maxProperties": 3}' },
  { NARROWER, "{}", '{"patternProperties": {"^x-": {"type": "string"}}}' },
  { NARROWER, "{}", '{"dependentRequired": {"a": ["b"]}}' },
  { NARROWER, "{}", '{"if": {"required": ["a"]}, "then": {"required": ["b"]}}' },
  { NARROWER, '{"type": "string"}', '{"type": "string", "not": {"const": "root"}}' },
  {
    NARROWER,
    '{"allOf": [{"properties": {"a": true}}]}',
    '{"allOf": [{"properties": {"a": true}}], "unevaluatedProperties": false}',
  },
  {
    NARROWER,
    '{"anyOf": [{"type": "integer"}, {"minimum": 5}]}',
    '{"oneOf": [{"type": "integer"}, {"minimum": 5}]}',
  },
  { "added added", '{"properties": {"a": true}}', '{"properties": {"a": true, "b": {"type": "null"}}}' },
  {
    "undecided undecided",
    '{"properties": {"a": true, "b": {"type": "null"}}}',
    '{"properties": {"a": true}}',
  },
  {
    "added breaking",
    '{"additionalProperties": false, "properties": {}}',
    '{"additionalProperties": false, "properties": {"b": true}}',
  },
  { WIDER, LIST:format('{"type": "integer"}'), LIST:format('{"type": "number"}') },
  {
    SAME,
    LIST:format("true"),
    LIST:format("true"):gsub('{"%$ref.-}', function()
      return LIST:format("true")
    end),
  },
  { WIDER, variants(25, "integer"), variants(25, "number") },
  { NARROWER, variants(25, "integer"), variants(24, "integer") },
  { "undecided undecided", '{"properties": {"a": "string"}}', '{"properties": {"a": "null"}}' },
  { "changed changed", '{"$dynamicRef": "#x", "title": "One"}', '{"$dynamicRef": "#x", "title": "Two"}' },
  { "changed changed", '{"description": "One", "default": 1}', '{"description": "Two", "default": 2}' },
  { "undecided undecided", '{"const": "key=[redacted]"}', '{"const": "key=[redacted]"}' },
}

local function tool_schema(text, more)
  local whole = '{"type": "object", "properties": {"p": {"$ref": "#/$defs/d"}}, "$defs": {"d": %s} %s}'
  return assert(json.decode(whole:format(text, more and "," .. more or "")))
end

local function worst(member, old, new)
  local said = {}
  for _, change in ipairs(compare(member, old, new)) do
    said[change.class] = change.class
  end
  return said.breaking or said.undecided or said.compatible or said.added or said.changed or "nothing"
end

local tests = {}

function tests.each_change_is_classed_by_its_direction()
  local wrong = json.array()
  for _, case in ipairs(CASES) do
    local old, new = tool_schema(case[2]), tool_schema(case[3])
    local classes = worst("inputSchema", old, new) .. " " .. worst("outputSchema", old, new)
    wrong[#wrong + 1] = classes ~= case[1] and ("%s: %.80s"):format(classes, case[3]) or nil
  end
  expect(wrong, json.array())
end

function tests.each_broken_demand_has_its_own_pointer_and_example()
  local optional = '{"anyOf": [{"type": "object", "properties": {"n": %s, "s": %s}}, {"type": "null"}]}'
  local old = tool_schema(optional:format('{"type": "integer"}', '{"enum": ["a", "b"]}'))
  local new = tool_schema(optional:format('{"type": "integer", "maximum": 5}', '{"enum": ["a"]}'))
  expect(compare("inputSchema", old, new), {
    {
      class = "breaking",
      pointer = "/$defs/d/anyOf/0/properties/n/maximum",
      message = "input is no longer accepted: maximum added: 5",
      example = { p = { n = 6 } },
    },
    {
      class = "breaking",
      pointer = "/$defs/d/anyOf/0/properties/s/enum",
      message = 'input is no longer accepted: enum loses ["b"]',
      example = { p = { s = "b" } },
    },
  })
end

function tests.order_means_nothing_and_a_property_is_no_keyword()
  local old = tool_schema('{"required": ["a", "b"], "enum": [1, 2]}')
  expect(worst("inputSchema", old, tool_schema('{"required": ["b", "a"], "enum": [2, 1]}')), "nothing")
  local named = '{"properties": {"description": {"type": "%s"}}}'
  expect(
    worst("inputSchema", tool_schema(named:format("string")), tool_schema(named:format("null"))),
    "breaking"
  )
end

function tests.a_move_from_draft_7_is_read_in_both_dialects()
  local old = tool_schema('{"items": [{"type": "string"}], "additionalItems": false}', DRAFT_7)
  expect(
    worst("inputSchema", old, tool_schema('{"prefixItems": [{"type": "string"}], "items": false}')),
    "compatible"
  )
  expect(
    worst("inputSchema", old, tool_schema('{"prefixItems": [{"type": "null"}], "items": false}')),
    "breaking"
  )
end

return tests
