-- Servers that serve what they should refuse, or refuse it in the wrong way.
local admission = require("peers.server.admission")
local edits = require("peers.reference.faults.edits")
local features = require("peers.server.features")
local protocol = require("harness.lua.mcp.protocol")
local routing_headers = require("harness.lua.mcp.routing_headers")

local META = protocol.META
local DISCOVER, VERSION = "server/lifecycle/discover", "server/lifecycle/unsupported-version"
local ENVELOPE = "server/lifecycle/missing-envelope"

local function ignoring_header(name)
  return edits.wrapping(routing_headers, "expected", function(original, call)
    local expected = original(call)
    expected[name] = nil
    return expected
  end)
end

local function with_status_200(code)
  return edits.server_errors(code, function()
    return 200
  end)
end

return {
  {
    requirement = "http:headers:routing-mismatch-32020",
    name = "looks at no routing header of a subscription",
    scenario = "server/http/routing-mismatch/other-method",
    apply = edits.wrapping(routing_headers, "first_wrong", function(original, call)
      return call.method ~= "subscriptions/listen" and original(call) or nil
    end),
  },
  {
    requirement = "lifecycle:discover:answered",
    name = "has no discovery",
    scenario = DISCOVER,
    apply = function()
      features.modern["server/discover"] = nil
    end,
  },
  {
    requirement = "lifecycle:discover:answered",
    name = "lists no versions",
    scenario = DISCOVER,
    apply = edits.server_results("server/discover", function(result)
      result.supportedVersions = nil
    end),
  },
  {
    requirement = "lifecycle:version:unsupported-32022",
    name = "accepts any later version",
    scenario = VERSION,
    apply = edits.wrapping(admission, "accepts_version", function(_, _, version)
      return not protocol.is_later(protocol.MODERN, version)
    end),
  },
  {
    requirement = "lifecycle:version:unsupported-32022",
    name = "checks the version only on discovery",
    scenario = VERSION .. "/later/future",
    apply = edits.wrapping(admission, "accepts_version", function(original, call, version)
      return call.method ~= "server/discover" or original(call, version)
    end),
  },
  {
    requirement = "lifecycle:version:unsupported-32022",
    name = "does not say what it supports",
    scenario = VERSION .. "/later/future",
    apply = edits.server_errors(protocol.UNSUPPORTED_VERSION, function(error)
      error.data = nil
    end),
  },
  {
    requirement = "lifecycle:version:unsupported-32022",
    name = "refuses a version with status 200",
    scenario = VERSION .. "/later/future",
    transport = "http",
    apply = with_status_200(protocol.UNSUPPORTED_VERSION),
  },
  {
    requirement = "lifecycle:envelope:missing-refused",
    name = "does without the capabilities",
    scenario = ENVELOPE,
    apply = edits.wrapping(admission, "has_envelope", function(_, call)
      return call.meta[META.protocol_version] ~= nil
    end),
  },
  {
    requirement = "lifecycle:envelope:missing-refused",
    name = "does without the whole envelope",
    scenario = ENVELOPE .. "/no-meta",
    apply = edits.wrapping(admission, "has_envelope", function()
      return true
    end),
  },
  {
    requirement = "lifecycle:envelope:missing-refused",
    name = "refuses an envelope with status 200",
    scenario = ENVELOPE,
    transport = "http",
    apply = with_status_200(protocol.INVALID_PARAMS),
  },
  {
    requirement = "http:headers:version-mismatch-32020",
    name = "ignores the version header",
    scenario = "server/http/version-mismatch",
    transport = "http",
    apply = ignoring_header("mcp-protocol-version"),
  },
  {
    requirement = "http:headers:routing-mismatch-32020",
    name = "ignores Mcp-Method",
    scenario = "server/http/routing-mismatch",
    transport = "http",
    apply = ignoring_header("mcp-method"),
  },
  {
    requirement = "http:headers:routing-mismatch-32020",
    name = "ignores Mcp-Name",
    scenario = "server/http/routing-mismatch",
    transport = "http",
    apply = ignoring_header("mcp-name"),
  },
  {
    requirement = "http:headers:routing-mismatch-32020",
    name = "refuses a header with status 200",
    scenario = "server/http/routing-mismatch",
    transport = "http",
    apply = with_status_200(protocol.HEADER_MISMATCH),
  },
}
