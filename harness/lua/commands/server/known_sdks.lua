-- What known SDKs do by default that breaks a requirement, and how a server is known to be built on one.
-- tests/interop/test_defaults.py holds each entry against the SDK, with the default and with the setting.
local values = require("harness.lua.core.values")

---@class SdkDefault
---@field ids string[] the requirements that it breaks
---@field transport? "http"|"stdio"
---@field observed? string[] it is the cause only if every break has one of these in what was expected
---or observed
---@field sends? string ... and if the evidence of each has a message of the server with this in it
---@field does string a sentence whose subject is the SDK
---@field setting? string what mends it, if the SDK has a way

---Text that the answer to a probe of sdk.lua has, or with `lacks` does not have.
---@class SdkSign
---@field probe "greeting"|"unknown_method"|"listing"|"wrong_cursor"
---@field has? string
---@field lacks? string

---A server may be several of these: one SDK can be built on another, and some defaults are only those
---of an SDK's own high-level server. The first that it is gives the name.
---@class KnownSdk
---@field id string
---@field name string
---@field signs SdkSign[] all of which have to hold. They are wording of the SDK's own, which neither
---the specification nor a server's author chose
---@field defaults SdkDefault[]

local ORIGIN = { "http:origin:validated", "http:host:validated" }
local SERVED = { "HTTP 200" }
local BATCH = { "jsonrpc:batch:received" }
local CURSOR = { "pagination:cursor:invalid-32602" }
local MISSING = { "resources:read:missing-32002" }
local COST = " A client that has no other revision can then not connect."

local RESULT_FIRST = { probe = "greeting", has = '{"result":{' }
local TYPESCRIPT_V1 = {
  RESULT_FIRST,
  { probe = "wrong_cursor", has = '"code":-32603,"message":"[\\n  {\\n' },
  { probe = "wrong_cursor", has = '\\"code\\": \\"invalid_type\\"' },
}
local INVALID_PARAMS = '{"code":-32602,"message":"Invalid request parameters","data":""}'
local PYTHON_V1 = {
  { probe = "unknown_method", has = INVALID_PARAMS },
  { probe = "wrong_cursor", has = INVALID_PARAMS },
}
local PYTHON_V2 = {
  { probe = "unknown_method", has = '{"code":-32601,"message":"Method not found","data":"mcpspar/' },
  { probe = "wrong_cursor", has = INVALID_PARAMS },
}
-- FastMCP 2 writes _fastmcp, and later ones fastmcp.
local FASTMCP_TAGS = 'fastmcp":{"tags":'
local NO_FASTMCP = { probe = "listing", lacks = FASTMCP_TAGS }
local APPS = '"io.modelcontextprotocol/ui":{}'

---@param signs SdkSign[]
---@param ... SdkSign
---@return SdkSign[]
local function with(signs, ...)
  return table.move({ ... }, 1, select("#", ...), #signs + 1, values.merge(signs))
end

local OVERLOOKS_CURSORS = {
  ids = CURSOR,
  observed = { "a result" },
  does = "It checks no cursor, and its own listings overlook one.",
}
local SERVES_BATCHES = {
  ids = { "jsonrpc:batch:refused-since-removed" },
  transport = "http",
  does = "Its HTTP transport serves a batch at every revision.",
}
local DROPS_LINES = {
  ids = { "jsonrpc:malformed:refused" },
  transport = "stdio",
  does = "Its stdio transport drops a line that is no valid message, without an answer.",
}
local LARGE_IDS = {
  ids = { "jsonrpc:response:echoes-large-id" },
  does = "It reads an id as a JavaScript number, and takes no integer beyond 2^53.",
}
local ONE_ACCEPT = {
  ids = { "http:accept:reads-any-spelling" },
  transport = "http",
  observed = { "HTTP 406" },
  does = "Its HTTP transport reads only the first Accept line.",
}
local LOWER_CASE = {
  ids = { "http:media-type:any-case" },
  transport = "http",
  observed = { "HTTP 415" },
  does = "Its transport for legacy sessions takes application/json only in lower case.",
}
local PYTHON_ORIGIN =
  "It checks Origin and Host by itself only if its high-level server is given a loopback host."
local PYTHON_SETTINGS =
  "transport_security=TransportSecuritySettings(allowed_hosts=[...], allowed_origins=[...])"

---@type KnownSdk[]
return {
  {
    id = "typescript-v1",
    name = "the TypeScript SDK 1.x",
    signs = TYPESCRIPT_V1,
    defaults = {
      {
        ids = ORIGIN,
        transport = "http",
        observed = SERVED,
        does = "Its HTTP transport checks neither Origin nor Host unless it is told to.",
        setting = "Give StreamableHTTPServerTransport the option enableDnsRebindingProtection: true, with your "
          .. "lists as allowedHosts and allowedOrigins.",
      },
      {
        ids = BATCH,
        transport = "stdio",
        observed = { "no response" },
        does = "It agrees to 2025-03-26, but its stdio transport drops a batch.",
        setting = 'Before the server connects, take "2025-03-26" out of the array SUPPORTED_PROTOCOL_VERSIONS of '
          .. "@modelcontextprotocol/sdk/types.js."
          .. COST,
      },
      {
        ids = MISSING,
        observed = { '"MCP error -32602: Resource ' },
        does = "It answers a missing resource with -32602 at every revision.",
      },
      {
        ids = { "logging:level:unknown-32602" },
        observed = { 'error -32603 "[' },
        does = "It answers params that do not fit its schema with -32603.",
      },
      {
        ids = { "legacy-tasks:capability:none-declared" },
        observed = { "does not support task creation" },
        does = "It refuses the task parameter if the server has no tasks.",
      },
      OVERLOOKS_CURSORS,
      SERVES_BATCHES,
      DROPS_LINES,
      values.merge(LARGE_IDS, { transport = "stdio" }),
    },
  },
  {
    id = "typescript-v1-high-level",
    name = "the TypeScript SDK 1.x",
    signs = with(TYPESCRIPT_V1, { probe = "listing", has = '"execution":{"taskSupport":"forbidden"}' }),
    defaults = {
      {
        ids = { "schema:dialect:recommended" },
        observed = { "json-schema.org/draft-07/" },
        does = "Its McpServer writes Zod schemas as draft 7.",
      },
    },
  },
  {
    id = "typescript-v2",
    name = "the TypeScript SDK 2.x",
    signs = {
      RESULT_FIRST,
      { probe = "wrong_cursor", has = '"code":-32602,"message":"Invalid params for ' },
      { probe = "wrong_cursor", has = "/list: [\\n  {\\n" },
    },
    defaults = {
      {
        ids = ORIGIN,
        transport = "http",
        observed = SERVED,
        does = "Its handler checks neither Origin nor Host, and leaves that to guards in front of it.",
        setting = "Call localhostHostValidation() and localhostOriginValidation() of @modelcontextprotocol/node "
          .. "on each request before the handler. For other names there are hostHeaderValidation([...]) and "
          .. "originValidation([...]).",
      },
      {
        ids = BATCH,
        transport = "stdio",
        observed = { "no response" },
        does = "It agrees to 2025-03-26, but its stdio transport drops a batch.",
        setting = 'Give McpServer the option supportedProtocolVersions, with a list that lacks "2025-03-26".'
          .. COST,
      },
      {
        ids = MISSING,
        observed = { 'error -32602 "Resource not found: ' },
        does = "It answers a missing resource with -32602 at every revision.",
      },
      OVERLOOKS_CURSORS,
      SERVES_BATCHES,
      DROPS_LINES,
      LARGE_IDS,
    },
  },
  {
    id = "fastmcp",
    name = "FastMCP 4",
    signs = with(PYTHON_V2, { probe = "listing", has = FASTMCP_TAGS }),
    defaults = {
      {
        ids = ORIGIN,
        transport = "http",
        observed = SERVED,
        does = "It checks neither Origin nor Host unless it is told to.",
        setting = "Pass host_origin_protection=True to run() or http_app(), with allowed_hosts and "
          .. "allowed_origins for names other than the loopback ones.",
      },
      {
        ids = CURSOR,
        observed = { "a result" },
        does = "It overlooks cursors unless it is told to paginate.",
        setting = "Give FastMCP() a list_page_size, which may be larger than any of your lists.",
      },
      {
        ids = { "schema:definition:preserved" },
        observed = { "$defs in the inputSchema" },
        does = "It writes what each $ref names in its place, and drops $defs.",
        setting = "Give FastMCP() the argument dereference_schemas=False.",
      },
      {
        ids = MISSING,
        observed = { 'error -32602 "Resource not found: ' },
        does = "It answers a missing resource with -32602 at every revision.",
      },
    },
  },
  {
    id = "python-v2",
    name = "the Python SDK 2.x",
    signs = PYTHON_V2,
    defaults = {
      { ids = BATCH, does = "It agrees to 2025-03-26, but takes no batch." },
      {
        ids = { "http:headers:version-mismatch-32020" },
        transport = "http",
        observed = { "Missing session ID" },
        does = "It picks the era by the version header alone, before it looks at the body.",
      },
      ONE_ACCEPT,
      LOWER_CASE,
    },
  },
  {
    id = "python-v2-alone",
    name = "the Python SDK 2.x",
    -- FastMCP 4 declares that extension even if it has nothing to tag.
    signs = with(PYTHON_V2, NO_FASTMCP, { probe = "greeting", lacks = APPS }),
    defaults = {
      {
        ids = ORIGIN,
        transport = "http",
        observed = SERVED,
        does = PYTHON_ORIGIN,
        setting = "Pass " .. PYTHON_SETTINGS .. " to streamable_http_app().",
      },
      {
        ids = MISSING,
        observed = { 'error -32602 "Unknown resource: ' },
        does = "It answers a missing resource with -32602 at every revision.",
      },
      OVERLOOKS_CURSORS,
    },
  },
  {
    id = "python-v1",
    name = "the Python SDK 1.x",
    signs = PYTHON_V1,
    defaults = {
      {
        ids = BATCH,
        does = "It agrees to 2025-03-26, but takes no batch.",
        setting = 'Before the server runs, remove "2025-03-26" from the list SUPPORTED_PROTOCOL_VERSIONS of '
          .. "mcp.shared.version."
          .. COST,
      },
      {
        ids = { "logging:capability:declared", "lifecycle:operation:heeds-handshake" },
        transport = "stdio",
        sends = '"logger":"mcp.server.exception_handler"',
        does = "It answers a line that it cannot read, such as a batch, with a log message, also if the server has "
          .. "not declared logging.",
        setting = "Register a handler with the decorator set_logging_level() of the low-level Server, which "
          .. "declares logging. In mcp.server.fastmcp, that Server is _mcp_server.",
      },
      {
        ids = { "jsonrpc:method:unknown-32601" },
        observed = { 'error -32602 "Invalid request parameters"' },
        does = "It takes an unknown method for invalid params, which 2.x does not.",
      },
      {
        ids = { "jsonrpc:response:echoes-id" },
        transport = "http",
        observed = { 'id "server-error"' },
        does = 'Its HTTP transport gives its own errors the id "server-error".',
      },
      {
        ids = { "resources:read:missing-32002", "prompts:get:standard-errors" },
        observed = { 'error 0 "' },
        does = "It gives the code 0 to each exception of a handler that is no McpError, its own included.",
      },
      {
        ids = { "jsonrpc:malformed:refused" },
        transport = "http",
        observed = { "a null id" },
        does = "It takes a request with a null id for a notification.",
      },
      OVERLOOKS_CURSORS,
      ONE_ACCEPT,
      LOWER_CASE,
    },
  },
  {
    id = "python-v1-alone",
    name = "the Python SDK 1.x",
    signs = with(PYTHON_V1, NO_FASTMCP),
    defaults = {
      {
        ids = ORIGIN,
        transport = "http",
        observed = SERVED,
        does = PYTHON_ORIGIN,
        setting = "Pass " .. PYTHON_SETTINGS .. " to the FastMCP() of mcp.server.fastmcp.",
      },
    },
  },
}
