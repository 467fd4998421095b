-- Errors: their shape, the codes of JSON-RPC, and the ranges into which 2026-07-28 divides the rest.
local mirroring = require("harness.lua.mcp.mirroring")
local refusals = require("requirements.lib.refusals")
local routing_headers = require("harness.lua.mcp.routing_headers")

local get = values.get

local RETIRED = { -32002, -32042 }
local STANDARD = { -32700, -32600, -32601, -32602, -32603 }
local MALFORMED = { "not-json", "no-request" }
local NO_REQUEST =
  { protocol.INVALID_REQUEST, protocol.PARSE_ERROR, protocol.INVALID_PARAMS, protocol.HEADER_MISMATCH }

---@param check Check
---@param response Message
local function check_shape(check, response)
  local code, message = get(response.error, "code"), get(response.error, "message")
  check
    :value(values.is_integer(code), "an integer code", "code", code)
    :value(type(message) == "string", "a string message", "message", message)
end

requirement "jsonrpc:error:shape" {
  added = 1,
  level = "MUST",
  role = "server",
  statements = { "*/basic/index#error-responses/2", "*/basic/index#error-responses/3" },
  summary = "An error has a whole-number code and a text message.",
  trigger = "a request that the server refuses",
  on_error = check_shape,
}

requirement "jsonrpc:error:client:shape" {
  level = "MUST",
  role = "client",
  through = "2025-11-25",
  statements = { "basic/index#error-responses/2", "basic/index#error-responses/3" },
  summary = "A legacy client's error has a whole-number code and a text message.",
  trigger = "a request that the client refuses",
  on_error = check_shape,
}

requirement "jsonrpc:method:unknown-32601" {
  added = 1,
  level = "MUST",
  role = "server",
  page = "basic/index#messages",
  provoked = true,
  summary = "A method that the server does not have is refused with -32601.",
  on_flawed = refusals.with({ "unknown-method" }, { protocol.METHOD_NOT_FOUND }),
}

requirement "jsonrpc:method:client:unknown-32601" {
  level = "MUST",
  role = "client",
  through = "2025-11-25",
  page = "basic/index#messages",
  provoked = true,
  summary = "A legacy client refuses a method that it does not have with -32601.",
  on_flawed = refusals.with({ "unknown-method" }, { protocol.METHOD_NOT_FOUND }),
}

requirement "jsonrpc:malformed:standard-code" {
  level = "MUST",
  role = "server",
  page = "basic/index#messages",
  provoked = true,
  summary = "An error for text that is not JSON has code -32700, and one for JSON that is no request -32600.",
  reading = "For JSON that is no request, -32700 and -32602 pass too, and so does -32020 where the headers "
    .. "then disagree with the body. A dual-era server may take a request whose params are no object for a "
    .. "legacy one. Whether there has to be an error is jsonrpc:malformed:refused.",
  on_flawed = refusals.on(MALFORMED, function(check, outcome)
    local request = outcome.request
    local eras, params = request.channel.conversation.declared.eras, get(request.value, "params")
    local may_be_legacy = params ~= nil
      and not values.is_object(params)
      and protocol.is_modern(request.revision)
      and (not eras or eras.legacy)
    if outcome.error and not may_be_legacy then
      check:refused(
        outcome,
        table.unpack(outcome.flaw.kind == "not-json" and { protocol.PARSE_ERROR } or NO_REQUEST)
      )
    end
  end),
}

requirement "jsonrpc:malformed:refused" {
  level = "POLICY",
  profile = "robustness",
  role = "server",
  page = "basic/index#messages",
  provoked = true,
  summary = "What is not a valid message, such as a request with a null id, is neither served nor ignored.",
  reading = "MCP binds only the sender of such a message. An HTTP error status without a body will do.",
  on_flawed = refusals.any("no-request"),
}

requirement "jsonrpc:malformed:not-served" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  warns = true,
  role = "server",
  page = "basic/index#messages",
  provoked = true,
  summary = "A request with a wrong jsonrpc, an id that is null or of no legal type, or params that are no object "
    .. "gets no result.",
  reading = "JSON-RPC has -32600 for it. MCP binds only the sender, so this only warns, and silence passes.",
  harm = "diagnosis",
  matters = "A client with a bug works with this server, and fails with the next.",
  mend = "Before dispatch, check jsonrpc, id and params, and answer what is no request with -32600.",
  on_flawed = refusals.on({ "no-request" }, function(check, outcome)
    -- JSON-RPC itself allows a fraction.
    if math.type(get(outcome.request.value, "id")) ~= "float" then
      refusals.demand(check, outcome, not outcome.ok, "no result")
    end
  end),
}

---A dual-era server may take a request that does not name a modern version throughout for a legacy one.
---@param response Message
---@return integer? code that of an error which is beyond doubt a modern server's
local function modern_code(response)
  local request, code = response.request, get(response.error, "code")
  if not request or type(code) ~= "number" then
    return nil
  end
  local version = request.meta[META.protocol_version]
  local header = request.channel.transport == "stdio" and version or request.headers["mcp-protocol-version"]
  local is_modern = type(version) == "string"
    and protocol.is_modern(version)
    and protocol.is_modern(header or "")
  return is_modern and code or nil
end

---@param expected string
---@param is_wrong fun(code: integer): boolean
---@return fun(check: Check, response: Message)
local function no_code(expected, is_wrong)
  return function(check, response)
    local code = modern_code(response)
    if code then
      check:value(not is_wrong(code), expected, "code", code)
    end
  end
end

requirement "jsonrpc:code:avoids-legacy-range" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  statements = { "basic/index#error-codes/2" },
  summary = "No error has a code from -32000 to -32019.",
  reading = "The advice is for new implementations, and any that speaks 2026-07-28 is taken for one.",
  trigger = "a request that the server refuses",
  on_error = no_code("a code outside -32000 to -32019", function(code)
    return code <= -32000 and code >= -32019 and not values.has(RETIRED, code)
  end),
}

requirement "jsonrpc:code:none-undefined" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { "basic/index#error-codes/4" },
  summary = "Of the codes from -32020 to -32099, only those that the specification defines are used.",
  trigger = "a request that the server refuses",
  on_error = no_code("no code from -32023 to -32099", function(code)
    return code <= -32020
      and code >= -32099
      and not protocol.is_modern_error(code)
      and not values.has(RETIRED, code)
  end),
}

requirement "jsonrpc:code:none-retired" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { "basic/index#error-codes/6" },
  summary = "The codes -32002 and -32042 of earlier revisions are not used.",
  trigger = "a request that the server refuses",
  on_error = no_code("neither -32002 nor -32042", function(code)
    return values.has(RETIRED, code)
  end),
}

requirement "jsonrpc:code:own-outside-reserved" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  statements = { "basic/index#error-codes/8" },
  summary = "A server's own codes lie outside the range from -32768 to -32000 that JSON-RPC reserves.",
  trigger = "a request that the server refuses",
  on_error = no_code("a standard code, or one outside -32768 to -32000", function(code)
    return code <= -32100 and code >= -32768 and not values.has(STANDARD, code)
  end),
}

---@type table<integer, fun(check: Check, request: Message, data: any)>
local MEANINGS = {
  [protocol.HEADER_MISMATCH] = function(check, request)
    -- A tool may have annotations that were not seen.
    local may_be_wrong = request.deliberate
      or request.method == "tools/call"
      or mirroring.has_invalid_characters(request.headers["mcp-name"] or "")
    local has_cause = request.channel.transport == "http"
      and (may_be_wrong or routing_headers.first_wrong(request))
    check:that(has_cause, "-32020 only for a header that is wrong or missing", "no header is")
  end,
  [protocol.MISSING_CAPABILITY] = function(check, request, data)
    local required, lacks = values.object(get(data, "requiredCapabilities")), false
    for name, wanted in pairs(required) do
      local declared = get(request.meta[META.client_capabilities], name)
      -- An elicitation that names no mode is a form, which a client that names only url lacks.
      local wants_form = name == "elicitation" and get(declared, "url") and not next(values.object(wanted))
      lacks = lacks or not values.covers(declared, wants_form and { form = {} } or wanted)
    end
    check:value(lacks, "-32021 only for a capability that the request lacks", "data", data)
  end,
  [protocol.UNSUPPORTED_VERSION] = function(check, request, data)
    local version, supported = request.meta[META.protocol_version], get(data, "supported")
    local is_plain = (request.headers["mcp-protocol-version"] or version) == version
    local lacks = json.type(supported) == "array" and not (is_plain and values.has(supported, version))
    check:value(lacks, "-32022 only for a version that is not among those supported", "data", data)
  end,
}

requirement "jsonrpc:code:defined-meaning" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { "basic/index#error-codes/5" },
  summary = "The codes -32020, -32021 and -32022 are given only for a bad header, a missing capability "
    .. "and an unsupported version.",
  trigger = "a request that the server refuses with one of these codes",
  on_error = function(check, response)
    local meaning = MEANINGS[modern_code(response)]
    if meaning and response.request.kind == "request" then
      meaning(check, response.request, response.error.data)
    end
  end,
}

requirement "jsonrpc:code:legacy-range-opaque" {
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  statements = { "basic/index#error-codes/3" },
  summary = "A code from -32000 to -32019 makes a client do nothing that an application's own code would not.",
}

requirement "jsonrpc:code:no-new-allocations" {
  level = "MUST",
  role = "both",
  since = "2026-07-28",
  statements = { "basic/index#error-codes/1" },
  summary = "No new meaning is given to a code from -32000 to -32019.",
  unobservable = "Traffic does not show when a code was allocated.",
}
