local Traffic = require("tests.lua.traffic")
local data = require("requirements.lib.hosts.limits")
local expect = require("tests.lua.expect")
local json = require("native.json")
local measures = require("requirements.lib.hosts.measures")
local subschemas = require("harness.lua.core.subschemas")
local values = require("harness.lua.core.values")

local tests = {}

local function list(tools)
  local traffic = Traffic.new("2026-07-28")
  traffic.judge.profiles = { "hosts", "hosts:anthropic-strict", "hosts:openai-strict" }
  traffic:request(1, "tools/list")
  traffic:answer(1, { tools = tools, ttlMs = 0, cacheScope = "private" })
  return traffic
end

function tests.each_limit_has_a_requirement_a_measure_and_a_date()
  local judge = Traffic.new("2026-07-28").judge
  local known = values.merge(measures.of_tool, measures.of_response, measures.totals)
  for _, limit in ipairs(data.LIMITS) do
    assert(judge:requirement("hosts:" .. limit.id) and known[limit.measure], limit.measure)
    assert(limit.source:find(", %d%d%d%d%-%d%d$"), limit.source)
  end
end

-- Selftest has a fault for each requirement, which leaves most limits of strict mode untried.
function tests.each_limit_of_strict_mode_is_found()
  local function many(count, schema)
    local named = {}
    for i = 1, count do
      named["p" .. i] = schema
    end
    return named
  end
  for words, schema in pairs({
    ["for a minItems over 1"] = { minItems = 2 },
    ["for anyOf beside type"] = { type = "string", anyOf = { {} } },
    ["for recursion"] = { items = { ["$ref"] = "#/properties/a" } },
    ["or another document"] = { ["$ref"] = "urn:example:other" },
    ["(25 optional parameters)"] = { properties = many(24, {}) },
    ["(5001 properties)"] = { properties = many(5000, {}) },
    ["(1001 enum values)"] = { enum = values.keys(many(1001, true)) },
    ["(120001 characters of names and values)"] = { const = ("a"):rep(120000) },
  }) do
    local traffic = list({ { name = "a", inputSchema = { type = "object", properties = { a = schema } } } })
    assert(json.encode(traffic.judge.findings):find(words, 1, true), words)
  end
end

function tests.no_shape_of_a_tool_makes_a_rule_raise_an_error()
  local keywords =
    { "type", "required", "enum", "format", "$ref", "$schema", "minItems", "description", "const" }
  for _, odd in ipairs(json.decode('[null, true, 0, 1e999, "%[\\u0000\\ud800", [], [null, 1], {}, {"": []}]')) do
    local schema = {}
    for _, keyword in ipairs(values.keys(subschemas.KEYWORDS)) do
      schema[keyword] = odd
    end
    for _, keyword in ipairs(keywords) do
      schema[keyword] = odd
    end
    local traffic = list({
      odd,
      { name = odd, description = odd, inputSchema = odd },
      { name = "a.b", inputSchema = schema },
      { name = "b", inputSchema = { properties = { a = values.merge(schema, { type = "object" }) } } },
    })
    expect(values.has(traffic:broken(), "hosts:name:characters server 2026-07-28"), true)
  end
end

return tests
