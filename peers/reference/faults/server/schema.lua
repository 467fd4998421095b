-- Servers whose schemas, icons and _meta are wrong, or only unusual.
local edits = require("peers.reference.faults.edits")
local json = require("native.json")
local validators = require("peers.reference.faults.validators")
local values = require("harness.lua.core.values")

local LIST = "server/tools/list"
local DRAFT_7 = "http://json-schema.org/draft-07/schema#"
local TRACE, PARENT = ("a"):rep(32), ("b"):rep(16)

local function listing(requirement, name, members)
  return {
    requirement = requirement,
    name = name,
    scenario = LIST,
    transport = "stdio",
    revision = "2026-07-28",
    apply = edits.server_results("tools/list", function(result)
      result.tools[1] = values.merge(result.tools[1], members)
    end),
  }
end

local function input(requirement, name, keywords)
  return listing(requirement, name, { inputSchema = values.merge({ type = "object" }, keywords) })
end

local function key(name)
  return listing("meta:key:well-formed", "has the _meta key " .. name, { _meta = { [name] = 1 } })
end

local function tracing(requirement, name, meta)
  return values.merge(listing(requirement, name), {
    apply = edits.server_results("tools/list", function(result)
      result._meta = values.merge(result._meta, meta)
    end),
  })
end

local function trace(name, meta)
  return tracing("meta:trace:well-formed", name, meta)
end

return {
  listing("schema:definition:valid", "lists a null inputSchema", { inputSchema = json.null }),
  input("schema:definition:valid", "names a type that JSON lacks", { properties = { a = { type = "int" } } }),
  values.merge(
    listing("schema:definition:valid", "writes a tuple of draft 7 without naming it", {
      outputSchema = { type = "object", properties = { a = { items = { {}, {} } } } },
    }),
    { revision = "2025-11-25" }
  ),
  input("schema:definition:references-resolve", "refers to a definition that it dropped", {
    properties = { a = { ["$ref"] = "#/$defs/a" } },
  }),
  input("schema:dialect:recommended", "lists a schema in draft 7", { ["$schema"] = DRAFT_7 }),
  input(nil, "has boolean schemas, recursion, a remote reference and keywords of its own", {
    properties = { a = true, b = { ["$ref"] = "#" }, c = { ["$ref"] = "urn:example:other" } },
    ["x-own"] = { type = 7 },
  }),
  {
    requirement = "schema:definition:preserved",
    name = "lists schemas without their $defs",
    scenario = "server/schema/preserved",
    transport = "stdio",
    apply = edits.server_results("tools/list", function(result)
      for _, tool in ipairs(result.tools) do
        tool.inputSchema["$defs"] = nil
      end
    end),
  },

  listing(
    "icons:definition:well-formed",
    "has an icon in a local file",
    { icons = { { src = "file:///a.png" } } }
  ),
  listing("icons:definition:well-formed", "gives an icon's size as one number", {
    icons = { { src = "data:image/png;base64,AAAA", sizes = { "48" } } },
  }),

  key("1com.example/name"),
  key("com.example-/name"),
  key("com..example/name"),
  key("example/two/slashes"),
  key("com.example/name-"),
  key("two words"),
  listing(nil, "has _meta keys at the edges of the grammar", {
    _meta = { [""] = 1, ["a/"] = 1, ["a-1.b/0"] = 1, ["1._-Z"] = 1 },
  }),

  trace("has a traceparent in upper case", { traceparent = ("00-%s-%s-01"):format(TRACE:upper(), PARENT) }),
  trace("has a trace id of zeros", { traceparent = ("00-%s-%s-01"):format(("0"):rep(32), PARENT) }),
  trace("has a tracestate key in upper case", { tracestate = "Vendor=1" }),
  trace("has an unescaped space in its baggage", { baggage = "bird=house sparrow" }),
  trace("has baggage as an object", { baggage = { bird = "sparrow" } }),
  tracing(nil, "has a trace of a later version, empty states and baggage with properties", {
    traceparent = ("01-%s-%s-00-more"):format(TRACE, PARENT),
    tracestate = " ,a@b=c d ,",
    baggage = "a = b=[c]^ ; p ; q=1 , d=",
  }),
  table.unpack(validators.faults("server")),
}
