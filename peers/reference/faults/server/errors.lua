-- Servers that mishandle malformed messages, or give the wrong error codes.
local edits = require("peers.reference.faults.edits")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local server_takes = require("peers.reference.faults.server_takes")
local serving = require("peers.reference.faults.serving")
local validity = require("harness.lua.mcp.validity")

local MALFORMED, UNKNOWN = "server/jsonrpc/malformed", "server/lifecycle/unknown-method/invented"

local function is_unreadable(call)
  return call.message and call.message.problem
end

local function with_code(code, data)
  return edits.server_errors(protocol.METHOD_NOT_FOUND, function(error)
    error.code, error.data = code, data
  end)
end

local function code_fault(requirement, code, data)
  return {
    requirement = requirement,
    name = ("refuses a method with %d"):format(code),
    scenario = UNKNOWN,
    transport = "http",
    apply = with_code(code, data),
  }
end

return {
  {
    requirement = "jsonrpc:malformed:standard-code",
    name = "calls a parse error internal",
    scenario = MALFORMED,
    apply = edits.server_errors(protocol.PARSE_ERROR, function(error)
      error.code = -32603
    end),
  },
  {
    requirement = "jsonrpc:malformed:standard-code",
    name = "calls an invalid request an unknown method",
    scenario = MALFORMED,
    transport = "http",
    apply = edits.server_errors(protocol.INVALID_REQUEST, function(error)
      error.code = protocol.METHOD_NOT_FOUND
    end),
  },
  {
    requirement = "jsonrpc:malformed:refused",
    name = "takes a null id for a notification",
    field_bug = "F20",
    scenario = MALFORMED,
    apply = server_takes(function(call)
      return call.id == json.null and not (call.http and call.http:respond(202))
    end),
  },
  {
    requirement = "jsonrpc:malformed:refused",
    name = "serves any version of JSON-RPC",
    scenario = MALFORMED,
    transport = "stdio",
    apply = edits.wrapping(validity, "is_malformed", function(original, message)
      return original(message) and message.value.jsonrpc ~= "1.0"
    end),
  },
  {
    requirement = "stdio:framing:survives-garbage",
    name = "exits at a line that is not JSON",
    field_bug = "F11",
    scenario = MALFORMED,
    apply = server_takes(function(call)
      return is_unreadable(call) and os.exit(0)
    end),
  },
  {
    requirement = "stdio:framing:survives-garbage",
    name = "exits at a byte-order mark",
    field_bug = "F11",
    scenario = MALFORMED,
    apply = server_takes(function(call)
      return is_unreadable(call) and call.message.raw:find("^\u{FEFF}") and os.exit(0)
    end),
  },
  {
    name = "serves a request with a null id, as plain JSON-RPC may",
    scenario = MALFORMED,
    breaks_policy = true,
    apply = server_takes(function(call)
      local discovery = { supportedVersions = { protocol.MODERN }, capabilities = {} }
      return call.id == json.null and not call:result(call.modern and discovery or nil)
    end),
  },
  {
    name = "acknowledges a request with a null id with a bare 202",
    scenario = MALFORMED,
    transport = "http",
    breaks_policy = true,
    apply = server_takes(function(call)
      return call.id == json.null and not call.http:respond(202)
    end),
  },
  {
    name = "takes a discovery whose params are text for a legacy request",
    scenario = MALFORMED,
    transport = "stdio",
    revision = protocol.MODERN,
    apply = server_takes(function(call)
      return call.id and call.message.value.params == "all" and not call:error(protocol.METHOD_NOT_FOUND)
    end),
  },
  {
    name = "exits at malformed input",
    scenario = MALFORMED,
    transport = "stdio",
    breaks_policy = true,
    apply = server_takes(function(call)
      return validity.is_malformed(call.message) and os.exit(1)
    end),
  },
  {
    name = "passes over malformed input, or echoes what id it can find",
    scenario = MALFORMED,
    transport = "stdio",
    breaks_policy = true,
    apply = server_takes(function(call)
      local message = assert(call.message)
      if message.kind == "invalid" and message.id then
        call:error(protocol.INVALID_REQUEST, { id = message.id })
      end
      return validity.is_malformed(message)
    end),
  },
  code_fault("jsonrpc:code:avoids-legacy-range", -32019),
  code_fault("jsonrpc:code:none-undefined", -32023),
  code_fault("jsonrpc:code:none-undefined", -32099),
  code_fault("jsonrpc:code:none-retired", -32002),
  code_fault("jsonrpc:code:none-retired", -32042),
  code_fault("jsonrpc:code:own-outside-reserved", -32604),
  code_fault("jsonrpc:code:defined-meaning", protocol.HEADER_MISMATCH),
  code_fault("jsonrpc:code:defined-meaning", protocol.MISSING_CAPABILITY),
  code_fault(
    "jsonrpc:code:defined-meaning",
    protocol.UNSUPPORTED_VERSION,
    { supported = { protocol.MODERN } }
  ),
  {
    requirement = "jsonrpc:code:defined-meaning",
    name = "blames a header for a prompt that it lacks",
    scenario = "server/prompts/refusals",
    transport = "http",
    apply = serving.recoding("prompts/get", protocol.INVALID_PARAMS, protocol.HEADER_MISMATCH),
  },
  {
    requirement = "jsonrpc:code:defined-meaning",
    name = "misses sampling in a client that declares it with tools",
    scenario = "server/mrtr/input-round/sampling",
    transport = "stdio",
    apply = serving.method("tools/call", function(_, call)
      call:error(protocol.MISSING_CAPABILITY, { data = { requiredCapabilities = { sampling = {} } } })
    end),
  },
  {
    requirement = "jsonrpc:malformed:not-served",
    name = "serves a request whose id is a boolean",
    scenario = MALFORMED,
    transport = "stdio",
    apply = edits.wrapping(validity, "is_id", function(original, id)
      return original(id) or id == true
    end),
  },
  {
    requirement = "http:response:content-type",
    name = "calls the body of a 404 plain text",
    scenario = UNKNOWN,
    revision = protocol.MODERN,
    apply = edits.server_sends(function(message, call)
      call.http.headers["Content-Type"] = message.error and "text/plain"
    end),
  },
}
