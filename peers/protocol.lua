-- The names and numbers of MCP.
local host = require("native.host")
local values = require("harness.runtime.values")

local protocol = {}

---The revisions that are judged, newest first, and the newest of each era.
protocol.REVISIONS = { "2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05" }
protocol.MODERN = "2026-07-28"
protocol.LEGACY = "2025-11-25"
protocol.LEGACY_REVISIONS = { table.unpack(protocol.REVISIONS, 2) }

---The one revision that has batches, the one whose HTTP transport is HTTP+SSE, the first to have
---the version header, and the first whose servers prime a stream and may close it early.
protocol.BATCHING = "2025-03-26"
protocol.HTTP_SSE = "2024-11-05"
protocol.FIRST_WITH_HEADER = "2025-06-18"
protocol.FIRST_WITH_POLLING = "2025-11-25"

local FIRST_MODERN = "2026-07-28"

protocol.META = {
  protocol_version = "io.modelcontextprotocol/protocolVersion",
  client_info = "io.modelcontextprotocol/clientInfo",
  client_capabilities = "io.modelcontextprotocol/clientCapabilities",
  server_info = "io.modelcontextprotocol/serverInfo",
  subscription_id = "io.modelcontextprotocol/subscriptionId",
}

protocol.PARSE_ERROR = -32700
protocol.INVALID_REQUEST = -32600
protocol.METHOD_NOT_FOUND = -32601
protocol.INVALID_PARAMS = -32602
protocol.INTERNAL_ERROR = -32603
protocol.RESOURCE_NOT_FOUND = -32002
protocol.HEADER_MISMATCH = -32020
protocol.MISSING_CAPABILITY = -32021
protocol.UNSUPPORTED_VERSION = -32022

protocol.ACKNOWLEDGED = "notifications/subscriptions/acknowledged"

---The requests that name their target, and the parameter that does. They are also the only ones
---that may be answered with input_required.
---@type table<string, string>
protocol.NAMED_BY = { ["tools/call"] = "name", ["prompts/get"] = "name", ["resources/read"] = "uri" }

---The requests that have an Mcp-Name header, and the parameter that it repeats.
---@type table<string, string>
protocol.ROUTED_BY = values.merge(
  protocol.NAMED_BY,
  { ["tasks/get"] = "taskId", ["tasks/update"] = "taskId", ["tasks/cancel"] = "taskId" }
)

---What a legacy client may send, and a modern one no longer can.
---@type table<string, true>
protocol.REMOVED = {
  ["ping"] = true,
  ["logging/setLevel"] = true,
  ["resources/subscribe"] = true,
  ["resources/unsubscribe"] = true,
  ["tasks/list"] = true,
  ["tasks/result"] = true,
  ["notifications/initialized"] = true,
  ["notifications/roots/list_changed"] = true,
}

---The kinds of input request, and the client capability that each needs.
---@type table<string, string>
protocol.INPUT_CAPABILITY = {
  ["elicitation/create"] = "elicitation",
  ["sampling/createMessage"] = "sampling",
  ["roots/list"] = "roots",
}

---The change notifications, and the member of a listen filter that asks for each.
---@type table<string, string>
protocol.FILTER_MEMBER = {
  ["notifications/tools/list_changed"] = "toolsListChanged",
  ["notifications/prompts/list_changed"] = "promptsListChanged",
  ["notifications/resources/list_changed"] = "resourcesListChanged",
  ["notifications/resources/updated"] = "resourceSubscriptions",
}

---@param revision any
---@return boolean
function protocol.is_known(revision)
  return values.has(protocol.REVISIONS, revision)
end

---@param revision string
---@return boolean
function protocol.is_modern(revision)
  return revision == FIRST_MODERN or revision > FIRST_MODERN
end

---@param info any
---@return boolean is_whole whether it has a name and a version
function protocol.is_implementation(info)
  return type(values.get(info, "name")) == "string" and type(values.get(info, "version")) == "string"
end

---Whether only a modern server would give this error code.
---@param code any
---@return boolean
function protocol.is_modern_error(code)
  return code == protocol.HEADER_MISMATCH
    or code == protocol.MISSING_CAPABILITY
    or code == protocol.UNSUPPORTED_VERSION
end

---Whether only a modern server would send this.
---@param message { result: any, error: any, method?: string }
---@return boolean
function protocol.is_from_modern_server(message)
  return protocol.is_modern_error(values.get(message.error, "code"))
    or values.get(message.result, "resultType") ~= nil
    or values.get(message.result, "supportedVersions") ~= nil
    or message.method == protocol.ACKNOWLEDGED
end

---@param header string
---@return string? encoded what lies between the markers of the Base64 form
local function unwrap(header)
  return #header >= 11 and header:sub(1, 9) == "=?base64?" and header:sub(-2) == "?=" and header:sub(10, -3)
    or nil
end

---@param value string
---@return string header
function protocol.encode_header(value)
  local is_plain = not value:find("[^ -~]")
    and not value:find("^ ")
    and value:sub(-1) ~= " "
    and not unwrap(value)
  return is_plain and value or "=?base64?" .. host.base64(value) .. "?="
end

---@param header? string
---@return string?
function protocol.decode_header(header)
  local encoded = header and unwrap(header)
  if encoded then
    return host.unbase64(encoded)
  end
  return header
end

return protocol
