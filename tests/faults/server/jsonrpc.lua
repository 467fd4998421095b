-- Servers that mishandle ids, notifications, malformed messages or error codes.
local ServerCall = require("peers.server.call")
local edits = require("tests.faults.edits")
local features = require("peers.server.features")
local json = require("native.json")
local protocol = require("peers.protocol")
local tasks = require("harness.runtime.tasks")
local validity = require("peers.validity")
local server_takes = require("tests.faults.server_takes")

local IDS, MALFORMED = "server/jsonrpc/ids", "server/jsonrpc/malformed"
local NOTIFICATIONS, CONCURRENT = "server/jsonrpc/notifications", "server/jsonrpc/concurrent"
local OWN_REQUESTS, UNKNOWN = "server/jsonrpc/own-requests", "server/lifecycle/unknown-method/invented"
local STREAMS = "server/http/streams"

local function is_large(id)
  return math.type(id) == "integer" and id > 1 << 53
end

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

local function own_requests(edit)
  return edits.server_sends(function(message)
    if message.method and message.id then
      edit(message)
    end
  end)
end

local function sending_bytes(spoil)
  return server_takes(function(call)
    if call.method == "tools/list" then
      call.responder:deliver(spoil(json.encode(call:response({ tools = json.array() }))), { is_last = true })
      return true
    end
  end)
end

return {
  {
    requirement = "jsonrpc:message:well-formed",
    name = "spreads a message over lines",
    scenario = CONCURRENT,
    transport = "stdio",
    stalls = true,
    apply = sending_bytes(function(text)
      return "{\n" .. text:sub(2)
    end),
  },
  {
    requirement = "jsonrpc:response:echoes-id",
    name = "takes id 0 for none",
    scenario = IDS,
    transport = "http",
    apply = server_takes(function(call)
      call.id = call.id ~= 0 and call.id or nil
      return call.id == nil and call.http:respond(202)
    end),
  },
  {
    requirement = "jsonrpc:response:echoes-id",
    name = "turns an id of digits into a number",
    scenario = IDS,
    transport = "http",
    apply = edits.server_sends(function(message)
      message.id = math.tointeger(message.id) or message.id
    end),
  },
  {
    requirement = "jsonrpc:response:echoes-id",
    name = "answers a request twice",
    scenario = IDS,
    transport = "stdio",
    apply = server_takes(function(call)
      return call.id == -1 and call:send(call:response({}))
    end),
  },
  {
    requirement = "jsonrpc:response:echoes-large-id",
    name = "keeps ids in a double",
    scenario = IDS,
    stalls = true,
    apply = edits.server_sends(function(message)
      message.id = is_large(message.id) and math.tointeger(message.id + 0.0) or message.id
    end),
  },
  {
    requirement = "jsonrpc:response:echoes-large-id",
    name = "drops a request with a large id",
    scenario = IDS,
    transport = "http",
    apply = server_takes(function(call)
      return is_large(call.id) and not call.http:respond(202)
    end),
  },
  {
    name = "refuses a large id as unreadable",
    scenario = IDS,
    apply = server_takes(function(call)
      return is_large(call.id) and not call:error(protocol.INVALID_REQUEST, { id = json.null, status = 400 })
    end),
  },
  {
    requirement = "jsonrpc:request:server:id-type",
    name = "asks with a fractional id",
    scenario = OWN_REQUESTS,
    stalls = true,
    transport = "stdio",
    apply = own_requests(function(message)
      message.id = 1.5
    end),
  },
  {
    requirement = "jsonrpc:request:server:id-unique",
    name = "asks with the same id each time",
    scenario = OWN_REQUESTS,
    apply = edits.wrapping(ServerCall, "ask", function(original, call, ...)
      local tape = call.server.tape
      local last_id = tape.last_id
      tape.last_id = -2
      tasks.spawn(function()
        tape.last_id = math.max(last_id, tape.last_id)
      end)
      return original(call, ...)
    end),
  },
  {
    requirement = "jsonrpc:notification:no-id",
    name = "gives progress a null id",
    scenario = STREAMS,
    transport = "http",
    apply = edits.server_sends(function(message)
      message.id = message.id or json.null
    end),
  },
  {
    requirement = "jsonrpc:notification:no-reply",
    name = "refuses an unknown notification",
    scenario = NOTIFICATIONS,
    apply = server_takes(function(call)
      return call.method == "notifications/mcpspar/unknown"
        and not call:error(protocol.METHOD_NOT_FOUND, { status = 200 })
    end),
  },
  {
    name = "turns unknown notifications away with status 400",
    scenario = NOTIFICATIONS,
    transport = "http",
    apply = server_takes(function(call)
      return call.method == "notifications/mcpspar/unknown"
        and not call:error(protocol.METHOD_NOT_FOUND, { status = 400 })
    end),
  },
  {
    requirement = "jsonrpc:direction:no-server-requests",
    name = "pings a modern client",
    scenario = CONCURRENT,
    apply = server_takes(function(call)
      return call.method == "tools/call" and call:send({ jsonrpc = "2.0", id = "s1", method = "ping" })
    end),
  },
  {
    requirement = "jsonrpc:result:known-type",
    name = "calls a result done",
    scenario = CONCURRENT,
    transport = "stdio",
    apply = edits.server_results("prompts/list", function(result)
      result.resultType = "done"
    end),
  },
  {
    requirement = "jsonrpc:message:reads-large",
    name = "cannot read past 64 KiB",
    scenario = "server/jsonrpc/large-request",
    apply = server_takes(function(call)
      return call.message
        and #call.message.raw > 65536
        and not call:error(protocol.PARSE_ERROR, { id = json.null })
    end),
  },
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
      local message = call.message
      if message.kind == "invalid" and message.id then
        call:error(protocol.INVALID_REQUEST, { id = message.id })
      end
      return validity.is_malformed(message)
    end),
  },
  {
    name = "answers out of order",
    scenario = { CONCURRENT, NOTIFICATIONS },
    apply = edits.wrapping(features, "offer", function(original, hook, call)
      if hook == "intercept" and (call.method == "server/discover" or call.method == "ping") then
        tasks.pause(5)
      end
      return original(hook, call)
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
}
