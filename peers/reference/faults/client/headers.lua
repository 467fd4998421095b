-- Clients that mirror names and arguments wrongly, or keep tools that they should leave out.
local edits = require("peers.reference.faults.edits")
local layer = require("peers.reference.layers.mirroring")
local mirroring = require("harness.lua.mcp.mirroring")
local routing_headers = require("harness.lua.mcp.routing_headers")
local values = require("harness.lua.core.values")

local NAMES, VALUES = "client/http/unsafe-names", "client/http/mirrored-values"
local INVALID = "client/http/invalid-annotations"

local function sending_as_is(pattern)
  return edits.wrapping(routing_headers, "encode", function(original, value)
    return value:find(pattern) and not value:find("%c") and value or original(value)
  end)
end

local function mirroring_as(spell)
  return edits.wrapping(mirroring, "text_of", function(original, value)
    return spell(value) or original(value)
  end)
end

local function finding(keep)
  return edits.wrapping(mirroring, "annotations", function(original, tool)
    return values.filter(original(tool), keep)
  end)
end

local function fault(requirement, scenario, name, apply)
  return { requirement = requirement, scenario = scenario, name = name, apply = apply }
end

return {
  fault("http:headers:name-encoded", NAMES, "sends a name as UTF-8", sending_as_is("[\x80-\xFF]")),
  fault("http:headers:name-encoded", NAMES, "does not wrap a name that looks wrapped", sending_as_is("^=%?")),
  fault("http:params:encoded", VALUES, "sends an argument as UTF-8", sending_as_is("[\x80-\xFF]")),
  fault("http:params:encoded", VALUES, "loses an argument's leading space", sending_as_is("^ ")),
  fault("http:params:encoded", VALUES, "does not wrap an argument that looks wrapped", sending_as_is("^=%?")),
  fault(
    "http:params:encoded",
    VALUES,
    "writes the marker in capitals",
    edits.wrapping(routing_headers, "encode", function(original, value)
      return (original(value):gsub("^=%?base64", "=?BASE64"))
    end)
  ),
  fault("http:params:mirrored", VALUES, "mirrors nothing", finding(function() end)),
  fault(
    "http:params:mirrored",
    VALUES,
    "mirrors no nested argument",
    finding(function(annotation)
      return not annotation.path[2]
    end)
  ),
  fault(
    "http:params:mirrored",
    VALUES,
    "capitalises a boolean",
    mirroring_as(function(value)
      return value == true and "True"
    end)
  ),
  fault(
    "http:params:mirrored",
    VALUES,
    "takes false for absent",
    edits.wrapping(mirroring, "text_of", function(original, value)
      return value and original(value) or nil
    end)
  ),
  fault(
    "http:params:omitted",
    VALUES,
    "mirrors null as a word",
    mirroring_as(function(value)
      return type(value) == "userdata" and "null"
    end)
  ),
  fault(
    "http:params:omitted",
    VALUES,
    "sends an empty header for an absent argument",
    mirroring_as(function(value)
      return value == nil and ""
    end)
  ),
  fault(
    "http:params:safe-integers",
    VALUES,
    "mirrors any integer",
    edits.wrapping(mirroring, "is_unsafe_integer", function() end)
  ),
  fault(
    "http:params:relists-on-mismatch",
    "client/http/changed-annotation",
    "gives up at -32020",
    edits.wrapping(layer, "calls_for_relisting", function() end)
  ),
  fault(
    "http:annotation:invalid-tool-excluded",
    INVALID,
    "looks for annotations only under properties",
    finding(function(annotation)
      return annotation.path
    end)
  ),
  fault(
    "http:annotation:invalid-tool-excluded",
    INVALID,
    "allows an annotation on any type",
    edits.wrapping(mirroring, "has_primitive_type", function() end)
  ),
  fault(
    "http:annotation:invalid-tool-excluded",
    INVALID,
    "fails the whole listing",
    edits.wrapping(layer, "without_invalid_tools", function()
      return { error = { message = "a tool is invalid" } }
    end)
  ),
  fault(
    "http:annotation:invalid-tool-excluded",
    INVALID,
    "allows only letters in an annotation",
    edits.wrapping(mirroring, "has_token_name", function(original, annotation)
      return original(annotation) and not annotation.name:find("%A")
    end)
  ),
  {
    name = "wraps every name and argument",
    scenario = { NAMES, VALUES },
    transport = "http",
    apply = edits.wrapping(routing_headers, "encode", function(_, value)
      return routing_headers.in_base64(value)
    end),
  },
}
