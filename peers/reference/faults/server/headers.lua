-- Servers that check mirrored headers too little or too much, or ask for them in the wrong place.
local edits = require("peers.reference.faults.edits")
local features = require("peers.server.features")
local host = require("native.host")
local mirroring = require("harness.lua.mcp.mirroring")
local protocol = require("harness.lua.mcp.protocol")
local routing_headers = require("harness.lua.mcp.routing_headers")
local server_takes = require("peers.reference.faults.server_takes")

local property = mirroring.property
local NAME, VALUES = "server/http/encoded-name", "server/http/mirrored-values/"
local LISTING = "server/jsonrpc/concurrent"

local function decoding(decode)
  return edits.wrapping(routing_headers, "decode", function(original, header)
    return header and decode(header, original)
  end)
end

local function agreeing(test)
  return edits.wrapping(mirroring, "agrees", function(original, mirror, header)
    local verdict = test(mirror, header)
    if verdict == nil then
      return original(mirror, header)
    end
    return verdict
  end)
end

local function listing(properties)
  return function()
    local schema = { type = "object", properties = properties }
    features.fixtures.tools.annotated =
      { listed = { inputSchema = schema }, serve = features.fixtures.tools.test_simple_text.serve }
  end
end

local function annotation_fault(topic, name, properties)
  return {
    requirement = "http:annotation:" .. topic,
    name = name,
    scenario = LISTING,
    transport = "stdio",
    apply = listing(properties),
  }
end

local function without_decoding(header)
  return header
end

local function in_any_case(header, original)
  local encoded = header:match("^=%?BASE64%?(.*)%?=$")
  return encoded and host.unbase64(encoded) or original(header)
end

local any_characters = edits.wrapping(mirroring, "has_invalid_characters", function() end)

return {
  annotation_fault("token-name", "has an empty annotation", { a = property("string", "") }),
  annotation_fault("token-name", "has an annotation with a space", { a = property("string", "My Region") }),
  annotation_fault("token-name", "has an annotation with a line feed", { a = property("string", "A\n") }),
  annotation_fault(
    "unique",
    "has annotations that differ in case",
    { a = property("string", "Id"), b = property("string", "ID") }
  ),
  annotation_fault("primitive-type", "annotates a number", { a = property("number", "A") }),
  annotation_fault(
    "reachable",
    "annotates an array's items",
    { a = { type = "array", items = property("string", "A") } }
  ),
  annotation_fault("reachable", "annotates a branch", { a = { anyOf = { property("string", "A") } } }),
  {
    name = "annotates a nullable parameter, and has the keyword as a name and as data",
    scenario = LISTING,
    transport = "stdio",
    apply = listing({
      a = property({ "string", "null" }, "A"),
      [mirroring.KEYWORD] = { type = "object", default = { [mirroring.KEYWORD] = "" } },
    }),
  },
  {
    requirement = "http:headers:names-any-case",
    name = "knows one spelling of a header",
    scenario = "server/http/header-spelling",
    apply = server_takes(function(call)
      return not call.http.request_head:find("Accept:", 1, true) and not call.http:respond(406)
    end),
  },
  {
    requirement = "http:headers:decodes-base64",
    name = "compares Mcp-Name undecoded",
    scenario = NAME,
    apply = decoding(without_decoding),
  },
  {
    requirement = "http:headers:decodes-base64",
    name = "compares Mcp-Param undecoded",
    scenario = VALUES .. "encoded",
    apply = decoding(without_decoding),
  },
  {
    requirement = "http:headers:markers-exact",
    name = "decodes Mcp-Name with markers in capitals",
    scenario = NAME,
    apply = decoding(in_any_case),
  },
  {
    requirement = "http:headers:markers-exact",
    name = "decodes Mcp-Param with markers in capitals",
    scenario = VALUES .. "encoded",
    apply = decoding(in_any_case),
  },
  {
    requirement = "http:headers:base64-strict",
    name = "supplies missing padding",
    scenario = VALUES .. "encoded",
    apply = decoding(function(header, original)
      return original(header) or original(header:sub(1, -3) .. "==?=")
    end),
  },
  {
    requirement = "http:headers:invalid-characters",
    name = "takes UTF-8 in Mcp-Name",
    scenario = NAME,
    apply = any_characters,
  },
  {
    requirement = "http:headers:invalid-characters",
    name = "takes any bytes in Mcp-Param",
    scenario = VALUES .. "unsafe",
    apply = any_characters,
  },
  {
    name = "has a parser that refuses control characters",
    scenario = VALUES .. "unsafe",
    transport = "http",
    apply = server_takes(function(call)
      return call.http.request_head:find("[\1\x7F]") and not call.http:respond(400)
    end),
  },
  {
    requirement = "http:params:validated",
    name = "checks only the headers that are there",
    scenario = VALUES .. "wrong",
    apply = agreeing(function(_, header)
      return not header or nil
    end),
  },
  {
    requirement = "http:params:validated",
    name = "wants no header for zero or false",
    scenario = VALUES .. "edges",
    apply = agreeing(function(mirror, header)
      return not header and (mirror.value == 0 or mirror.value == false) or nil
    end),
  },
  {
    requirement = "http:headers:routing-mismatch-32020",
    name = "compares Mcp-Name in any case",
    scenario = "server/http/routing-mismatch/other-case-name",
    apply = decoding(function(header, original)
      return original(header):lower()
    end),
  },
  {
    requirement = "http:params:validated",
    name = "compares values in any case",
    scenario = VALUES .. "wrong",
    apply = agreeing(function(mirror, header)
      return header and header:lower() == mirror.text or nil
    end),
  },
  {
    requirement = "http:params:validated",
    name = "refuses a parameter header with status 200",
    scenario = VALUES .. "wrong",
    apply = edits.server_errors(protocol.HEADER_MISMATCH, function()
      return 200
    end),
  },
  {
    requirement = "http:params:not-expected",
    name = "wants a header for null",
    scenario = VALUES .. "absent",
    apply = server_takes(function(call)
      return call.method == "tools/call"
        and call.message.raw:find(":null")
        and not call:error(protocol.HEADER_MISMATCH)
    end),
  },
  {
    requirement = "http:params:not-expected",
    name = "wants a header for an absent argument",
    scenario = VALUES .. "absent",
    apply = server_takes(function(call)
      return call.method == "tools/call"
        and not next(call.params.arguments)
        and not call:error(protocol.HEADER_MISMATCH)
    end),
  },
  {
    requirement = "http:params:orphan-refused",
    name = "overlooks a header without an argument",
    scenario = VALUES .. "absent",
    apply = agreeing(function(mirror)
      return mirror.value == nil or nil
    end),
  },
  {
    requirement = "http:params:compared-as-numbers",
    name = "compares integers as text",
    scenario = VALUES .. "numbers",
    apply = agreeing(function(mirror, header)
      return header == mirror.text
    end),
  },
  {
    requirement = "http:params:safe-integers",
    name = "compares integers as doubles",
    scenario = VALUES .. "numbers",
    apply = agreeing(function(mirror, header)
      return math.type(mirror.value) and header and tonumber(header) + 0.0 == mirror.value + 0.0 or nil
    end),
  },
  {
    requirement = "http:headers:markers-exact",
    name = "percent-decodes Mcp-Name",
    scenario = NAME,
    apply = decoding(function(header, original)
      return original((header:gsub("%%20", " ")))
    end),
  },
  {
    requirement = "http:params:validated",
    name = "takes any header but true for false",
    scenario = VALUES .. "edges",
    apply = agreeing(function(mirror, header)
      return mirror.value == false and header == "no" or nil
    end),
  },
}
