-- Servers with tools that the specification allows, and that some host does not take as they are.
local edits = require("peers.reference.faults.edits")
local json = require("native.json")
local serving = require("peers.reference.faults.serving")
local values = require("harness.lua.core.values")

local LIST, CALL, DISCOVER = "server/tools/list", "server/tools/content", "server/lifecycle/discover"
local STRING = { type = "string" }

---@param properties table<string, any>
---@return table schema that is fit for strict mode, if theirs are
local function object(properties)
  return {
    type = "object",
    properties = properties,
    required = values.keys(properties),
    additionalProperties = false,
  }
end

---The fixtures' own schemas are too rich for hosts, so one plain tool takes their place.
---@param others table[] what the tools after it have, beside what that has
---@return fun()
local function listing(others)
  return edits.server_results("tools/list", function(result)
    local plain = { name = "test_simple_text", description = "Gives some text.", inputSchema = object({}) }
    result.tools, result.nextCursor = { plain }, nil
    for i, members in ipairs(others) do
      result.tools[i + 1] = values.merge(plain, { name = "tool_" .. i }, members)
    end
  end)
end

local function fault(id, name, apply, scenario)
  return {
    requirement = "hosts:" .. id,
    name = name,
    scenario = scenario or LIST,
    transport = "stdio",
    revision = "2026-07-28",
    profiles = {
      id:find("^strict:") and "hosts:anthropic-strict" or "hosts",
      id:find("^strict:") and "hosts:openai-strict" or nil,
    },
    apply = apply,
  }
end

local function tool(id, name, members)
  return fault(id, name, listing({ members }))
end

local function property(id, name, schema)
  return tool(id, name, { inputSchema = object({ outer = object({ inner = schema }) }) })
end

local function root(id, name, keywords)
  return tool(id, name, { inputSchema = values.merge(object({ a = STRING }), keywords) })
end

local function times(count, members)
  local list = json.array()
  for i = 1, count do
    list[i] = members
  end
  return list
end

local deep = STRING
for _ = 1, 31 do
  deep = { type = "array", items = deep }
end
local with_two_unions =
  object({ a = { type = { "string", "null" } }, b = { anyOf = { STRING, { type = "null" } } } })

return {
  {
    name = "has only tools that every host takes, at the edge of their limits",
    scenario = { LIST, CALL, DISCOVER },
    transport = "stdio",
    profiles = { "hosts", "hosts:anthropic-strict", "hosts:openai-strict" },
    apply = listing({
      { name = ("a"):rep(46), description = ("é"):rep(4096) },
      {
        inputSchema = object({
          anyOf = STRING,
          minimum = STRING,
          [("a"):rep(64)] = { type = "array", items = STRING },
        }),
      },
    }),
  },
  tool("name:characters", "has a dot in a tool's name", { name = "files.read" }),
  tool("name:characters", "begins a tool's name with a digit", { name = "3d_view" }),
  tool("name:length", "has a tool's name of 47 characters", { name = ("a"):rep(47) }),
  tool("name:unchanged", "has a hyphen in a tool's name", { name = "read-file" }),
  fault("tools:count", "lists 129 tools", listing(times(128, {}))),
  tool("description:length", "describes a tool in 4,097 characters", { description = ("a"):rep(4097) }),
  tool("description:not-empty", "has an empty description", { description = "" }),
  fault(
    "instructions:length",
    "has instructions of 4,097 characters",
    serving.with_member("server/discover", "instructions", ("a"):rep(4097)),
    DISCOVER
  ),
  root("schema:plain-root", "has oneOf at the root", { oneOf = { { required = { "a" } } } }),
  tool("schema:root-properties", "has a root without properties", { inputSchema = { type = "object" } }),
  tool(
    "schema:property-names",
    "has a property named filter[a]",
    { inputSchema = object({ ["filter[a]"] = STRING }) }
  ),
  root("schema:dialect", "has a tuple of draft 7", {
    ["$schema"] = "http://json-schema.org/draft-07/schema#",
    properties = { a = { type = "array", items = { STRING, STRING } } },
  }),
  property("schema:array-items", "has a tuple without items", { type = "array", prefixItems = { STRING } }),
  property("schema:no-booleans", "has true for a schema", true),
  root(
    "schema:required-declared",
    "requires a property that it does not declare",
    { required = { "a", "b" } }
  ),
  property("schema:references", "refers to the root", { ["$ref"] = "#" }),
  property("schema:depth", "has a schema of 33 levels", deep),
  property("schema:size", "has a schema of over 5,000 bytes", { enum = { ("a"):rep(5000) } }),
  property("schema:keywords-kept", "has a maximum", { type = "integer", maximum = 10 }),
  property("strict:keywords", "has the format uri", { type = "string", format = "uri" }),
  property("strict:closed-objects", "has an open object", { type = "object" }),
  root("strict:all-required", "has an optional property", { required = json.array() }),
  fault(
    "strict:totals",
    "has 18 parameters of several types",
    listing(times(9, { inputSchema = with_two_unions }))
  ),
  fault(
    "result:size",
    "returns 8,193 bytes of text",
    serving.with_member("tools/call", "content", { { type = "text", text = ("a"):rep(8193) } }),
    CALL
  ),
}
