-- The headers in which a modern request over HTTP repeats parts of its body.
local mirroring = require("harness.lua.mcp.mirroring")
local refusals = require("requirements.lib.refusals")
local routing_headers = require("harness.lua.mcp.routing_headers")

local PAGE = "basic/transports/streamable-http"
local MISMATCH = { protocol.HEADER_MISMATCH }
local REPEATED =
  "As HTTP has it, the value of a header that comes twice is both, so the first alone will not do."

requirement "http:headers:mirror-body" {
  added = 1,
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  transport = "http",
  statements = { PAGE .. "#standard-request-headers/1", PAGE .. "#sending-messages/4" },
  summary = "Mcp-Method repeats a request's method, and Mcp-Name the name or URI that it is about.",
  on_request = function(check, request)
    check:equal(request.headers["mcp-method"], request.method, "Mcp-Method")
    local name = request.params[protocol.NAMED_BY[request.method]]
    if type(name) == "string" then
      check:equal(routing_headers.decode(request.headers["mcp-name"]), name, "Mcp-Name")
    end
  end,
}

requirement "http:headers:name-encoded" {
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  transport = "http",
  statements = {
    PAGE .. "#standard-request-headers/2",
    PAGE .. "#value-encoding/4",
    PAGE .. "#value-encoding/7",
  },
  summary = "A name or URI that is unsafe in a header, or looks encoded already, has the Base64 form in "
    .. "Mcp-Name.",
  reading = "A tab inside a value may be sent as it is.",
  methods = values.keys(protocol.NAMED_BY),
  on_request = function(check, request)
    local header, name = request.headers["mcp-name"], request.params[protocol.NAMED_BY[request.method]]
    if header and mirroring.needs_encoding(name) then
      check:equal(header, routing_headers.encode(name), "Mcp-Name")
    end
  end,
}

requirement "http:headers:version-mismatch-32020" {
  added = 1,
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  transport = "http",
  statements = { PAGE .. "#protocol-version-header/3", PAGE .. "#protocol-version-header/6" },
  provoked = true,
  summary = "A version header that is missing or differs from the version in _meta gets status 400 and -32020.",
  reading = "If the server also lacks one of the two versions, -32022 will do. A dual-era server may "
    .. "take a request without the header for a legacy one. "
    .. REPEATED,
  on_notification = refusals.of_listen("version-header"),
  on_flawed = function(check, outcome)
    local request = outcome.request
    local versions = request.channel.conversation.declared.versions
    local has_both = values.has(versions, request.headers["mcp-protocol-version"])
      and values.has(versions, request.meta[META.protocol_version])
    if outcome.flaw.kind == "version-header" then
      refusals.expect(
        check,
        outcome,
        { protocol.HEADER_MISMATCH, not has_both and protocol.UNSUPPORTED_VERSION or nil },
        400
      )
    end
  end,
}

requirement "http:headers:routing-mismatch-32020" {
  added = 1,
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  transport = "http",
  statements = {
    PAGE .. "#server-validation/1",
    PAGE .. "#server-validation/3",
    PAGE .. "#server-validation/4",
  },
  provoked = true,
  summary = "An Mcp-Method or Mcp-Name header that is missing or contradicts the body gets status 400 and -32020.",
  reading = REPEATED,
  on_notification = refusals.of_listen("routing-header"),
  on_flawed = refusals.with({ "routing-header" }, MISMATCH, 400),
}

requirement "http:headers:decodes-base64" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  transport = "http",
  statements = { PAGE .. "#value-encoding/5", PAGE .. "#value-encoding/6", PAGE .. "#server-validation/5" },
  provoked = true,
  summary = "Mcp-Name and Mcp-Param headers in the Base64 form are decoded before they are compared with "
    .. "the body.",
  methods = values.keys(protocol.NAMED_BY),
  on_response = refusals.not_for(function(request)
    return routing_headers.has_encoded(request.headers)
  end),
}

requirement "http:headers:markers-exact" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  transport = "http",
  statements = { PAGE .. "#value-encoding/4" },
  provoked = true,
  summary = "A header with markers that are incomplete or not in lower case is taken as it stands, and not "
    .. "decoded.",
  on_flawed = refusals.with({ "header-markers" }, MISMATCH, 400),
}

requirement "http:headers:invalid-characters" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  transport = "http",
  statements = { PAGE .. "#server-behavior-for-custom-headers/2" },
  provoked = true,
  summary = "An Mcp-Name or Mcp-Param header with bytes that are not visible ASCII is refused, even if they "
    .. "are those of the body.",
  reading = "An HTTP parser may refuse such a header with a bare 400 before the server sees it.",
  on_flawed = refusals.on({ "header-characters" }, function(check, outcome)
    check:status(outcome, 400)
    if outcome.response then
      check:refused(outcome, protocol.HEADER_MISMATCH)
    end
  end),
}

requirement "http:headers:base64-strict" {
  level = "POLICY",
  profile = "robustness",
  role = "server",
  since = "2026-07-28",
  transport = "http",
  page = PAGE .. "#value-encoding",
  provoked = true,
  summary = "Base64 that lacks its padding is refused, so that the server and a gateway cannot read a "
    .. "header differently.",
  on_flawed = refusals.with({ "header-padding" }, MISMATCH),
}

requirement "http:headers:names-any-case" {
  level = "MUST",
  role = "both",
  since = "2025-03-26",
  transport = "http",
  statements = { PAGE .. "#case-sensitivity/1" },
  page = "basic/transports#streamable-http",
  summary = "The case of a header's name makes no difference.",
  reading = "In the legacy revisions this follows from HTTP itself, as does ignoring the spaces around a "
    .. "value.",
}

requirement "http:intermediary:forwards-and-refuses" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  transport = "http",
  statements = { PAGE .. "#server-behavior-for-custom-headers/1", PAGE .. "#server-validation/6" },
  summary = "An intermediary passes on Mcp-Param headers that it does not know, and refuses a bad header "
    .. "with an error status.",
  unobservable = "It binds intermediaries, of which a run of a server sees only one side. A run of a gateway "
    .. "judges it, as gateway:headers:params-forwarded and gateway:headers:mismatch-refused.",
}

requirement "http:intermediary:trusts-only-validated" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  transport = "http",
  statements = { PAGE .. "#server-validation/7", PAGE .. "#server-validation/8" },
  summary = "An intermediary that enforces policy by these headers refuses a request whose revision does "
    .. "not validate them.",
  unobservable = "It binds intermediaries, whose policy does not show in traffic.",
}
