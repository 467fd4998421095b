-- The Mcp-Param headers, in which a tool call over HTTP repeats the arguments that its tool marks.
local confined = require("harness.lua.core.confined")
local mirroring = require("harness.lua.mcp.mirroring")
local refusals = require("requirements.lib.refusals")
local routing_headers = require("harness.lua.mcp.routing_headers")

local PAGE = "basic/transports/streamable-http"

---@param rule fun(check: Check, mirror: Mirror, header?: string)
---@return fun(check: Check, request: Message)
local function for_each_mirror(rule)
  return confined.to(mirroring.has_mirrors, function(check, request)
    for _, mirror in ipairs(mirroring.mirrors_of(request)) do
      rule(check, mirror, request.headers[mirror.header:lower()])
    end
  end)
end

---Makes the rule that a call is not refused for its headers when one of them is so. Any refusal of a header
---in the Base64 form is left to http:headers:decodes-base64.
---@param is_unusual fun(mirror: Mirror, header?: string): any
---@return fun(check: Check, response: Message)
local function accepts(is_unusual)
  return refusals.not_for(function(request)
    return mirroring.has_mirrors(request)
      and not routing_headers.has_encoded(request.headers)
      and values.filter(mirroring.mirrors_of(request), function(mirror)
        return is_unusual(mirror, request.headers[mirror.header:lower()])
      end)[1]
  end)
end

requirement "http:params:mirrored" {
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  transport = "http",
  statements = {
    PAGE .. "#custom-headers-from-tool-parameters/1",
    PAGE .. "#custom-headers-from-tool-parameters/2",
    PAGE .. "#client-behavior/1",
    PAGE .. "#value-encoding/1",
    PAGE .. "#server-behavior-for-custom-headers/5",
  },
  summary = "Each argument that a tool marks with x-mcp-header is repeated, as text, in its Mcp-Param "
    .. "header.",
  reading = "The tool counts as it was last listed to the client. Any value may have the Base64 form.",
  methods = { "tools/call" },
  on_request = for_each_mirror(function(check, mirror, header)
    -- A header that has to be encoded is judged by http:params:encoded.
    if mirror.text and not (header and mirroring.needs_encoding(mirror.text)) then
      check:equal(routing_headers.decode(header), mirror.text, mirror.header)
    end
  end),
}

requirement "http:params:encoded" {
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  transport = "http",
  statements = { PAGE .. "#value-encoding/2", PAGE .. "#value-encoding/4", PAGE .. "#value-encoding/7" },
  summary = "An argument that is unsafe in a header, or looks encoded already, is mirrored in the Base64 "
    .. "form.",
  methods = { "tools/call" },
  on_request = for_each_mirror(function(check, mirror, header)
    if header and mirroring.needs_encoding(mirror.text) then
      check:equal(header, routing_headers.encode(mirror.value), mirror.header)
    end
  end),
}

requirement "http:params:omitted" {
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  transport = "http",
  statements = {
    PAGE .. "#server-behavior-for-custom-headers/7",
    PAGE .. "#server-behavior-for-custom-headers/9",
  },
  summary = "An argument that is null or absent has no Mcp-Param header.",
  methods = { "tools/call" },
  on_request = for_each_mirror(function(check, mirror, header)
    if mirror.value == nil then
      check:equal(header, nil, mirror.header)
    end
  end),
}

requirement "http:params:safe-integers" {
  level = "MUST",
  role = "both",
  since = "2026-07-28",
  transport = "http",
  statements = { PAGE .. "#schema-extension/6", "server/tools#x-mcp-header/6" },
  provoked = true,
  summary = "A client mirrors no integer beyond 2^53 - 1, and a server does not take two such for equal.",
  reading = "A client may refuse such a call, or send it without the header.",
  methods = { "tools/call" },
  subject_only = true,
  on_request = for_each_mirror(function(check, mirror, header)
    if mirroring.is_unsafe_integer(mirror.value) then
      check:equal(header, nil, mirror.header)
    end
  end),
  on_flawed = refusals.on({ "unsafe-integer" }, function(check, outcome)
    refusals.demand(check, outcome, outcome.error or values.get(outcome.result, "isError"), "an error")
  end),
}

requirement "http:params:relists-on-mismatch" {
  level = "SHOULD",
  role = "client",
  since = "2026-07-28",
  transport = "http",
  statements = { PAGE .. "#client-behavior/2" },
  summary = "When a call is refused with -32020, the client lists the tools again and retries with the "
    .. "headers that are now due.",
}

requirement "http:params:validated" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  transport = "http",
  statements = {
    PAGE .. "#server-behavior-for-custom-headers/3",
    PAGE .. "#server-behavior-for-custom-headers/4",
    PAGE .. "#server-behavior-for-custom-headers/6",
    PAGE .. "#server-behavior-for-custom-headers/11",
  },
  provoked = true,
  summary = "An Mcp-Param header that is missing or differs from its argument gets status 400 and -32020.",
  on_flawed = refusals.with({ "parameter-header" }, { protocol.HEADER_MISMATCH }, 400),
}

requirement "http:params:not-expected" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  transport = "http",
  statements = {
    PAGE .. "#server-behavior-for-custom-headers/8",
    PAGE .. "#server-behavior-for-custom-headers/10",
  },
  provoked = true,
  summary = "No header is demanded for an argument that is null or absent.",
  reading = "The call may still fail because the arguments do not fit the tool's schema.",
  methods = { "tools/call" },
  on_response = accepts(function(mirror)
    return mirror.value == nil
  end),
}

requirement "http:params:orphan-refused" {
  level = "POLICY",
  profile = "robustness",
  role = "server",
  since = "2026-07-28",
  transport = "http",
  page = PAGE .. "#server-validation",
  provoked = true,
  summary = "An Mcp-Param header whose argument is absent is refused, since a gateway may have routed by "
    .. "it.",
  on_flawed = refusals.with({ "orphan-header" }, { protocol.HEADER_MISMATCH }),
}

requirement "http:params:compared-as-numbers" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  transport = "http",
  statements = { PAGE .. "#server-validation/2" },
  provoked = true,
  summary = "For an integer argument, 42.0 in a header is the same as 42.",
  methods = { "tools/call" },
  on_response = accepts(function(mirror, header)
    return type(mirror.value) == "number" and header ~= mirror.text
  end),
}
