-- The names and numbers of MCP.
local revisions = require("harness.lua.mcp.revisions")
local values = require("harness.lua.core.values")

local protocol = {}

---Newest first.
---@type string[], string[], string[]
protocol.REVISIONS, protocol.MODERN_REVISIONS, protocol.LEGACY_REVISIONS = {}, {}, {}

---The revision that brought each of the `new_methods`.
---@type table<string, string>
protocol.INTRODUCED = {}

---What a legacy client may send, and a modern one no longer can.
---@type table<string, true>
protocol.REMOVED = {}

---@type table<string, Revision>, table<Revision, integer>
local rows, places = {}, {}
for place, changes in ipairs(revisions) do
  local row = values.merge(rows[protocol.REVISIONS[1]], changes)
  rows[row.name], places[row] = row, place
  table.insert(protocol.REVISIONS, 1, row.name)
  table.insert(row.era == "modern" and protocol.MODERN_REVISIONS or protocol.LEGACY_REVISIONS, 1, row.name)
  for _, method in ipairs(changes.new_methods or {}) do
    protocol.INTRODUCED[method] = row.name
  end
  for _, method in ipairs(changes.removed_methods or {}) do
    protocol.REMOVED[method] = true
  end
end

---The first modern revision and the last legacy one, which a further row leaves as they are. Whatever
---names no revision, such as a scenario or a statement's key, means these.
protocol.MODERN = protocol.MODERN_REVISIONS[#protocol.MODERN_REVISIONS]
protocol.LEGACY = protocol.LEGACY_REVISIONS[1]

---What a request over HTTP that names no version has to be taken for.
protocol.WITHOUT_HEADER = "2025-03-26"

---For the versions that a peer names, which need not be in the table.
---@param version string
---@param than string
---@return boolean
function protocol.is_later(version, than)
  return version > than
end

---@param name string one that is not in the table is taken for the last before it, or else the oldest
---@return Revision
function protocol.revision(name)
  local row = rows[name]
  for i = 1, row and 0 or #protocol.REVISIONS do
    row = rows[protocol.REVISIONS[i]]
    if protocol.is_later(name, row.name) then
      break
    end
  end
  return row
end

---@param property string a field of Revision
---@return string revision the newest that has it
function protocol.newest_with(property)
  return values.filter(protocol.REVISIONS, function(name)
    return rows[name][property]
  end)[1]
end

---@param revision string
---@param first? string
---@param last? string
---@return boolean
function protocol.is_between(revision, first, last)
  local place = places[protocol.revision(revision)]
  return place >= (places[rows[first]] or place) and place <= (places[rows[last]] or place)
end

---In the _meta of a request that only brings a circumstance about. Scenarios of their own judge such answers.
protocol.CIRCUMSTANCE_KEY = "mcpspar/circumstance"

---The header that a driver is given, as an application would give its client an API key.
protocol.GIVEN_HEADER = "X-Mcpspar-Given"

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

---These come from a gatekeeper or a gateway, and say nothing of how the server treats requests.
protocol.GATEWAY_STATUSES = { 301, 302, 303, 307, 308, 401, 403, 407, 408, 413, 429, 502, 503, 504 }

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
  return rows[revision] ~= nil
end

---@param revision string
---@return boolean
function protocol.is_modern(revision)
  return (rows[revision] or protocol.revision(revision)).era == "modern"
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

return protocol
