-- Servers that take a message only in the form in which most clients send it.
local Decoder = require("harness.lua.trace.decoder")
local Exchange = require("peers.server.exchange")
local Protection = require("peers.reference.oauth.protection")
local ServerCall = require("peers.server.call")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local fault = require("peers.reference.faults.fault")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local server_takes = require("peers.reference.faults.server_takes")
local values = require("harness.lua.core.values")

local get = values.get

local MEMBERS, UNKNOWN = "message:members:reads-any-form", "message:members:ignores-unknown"
local REQUESTS, HANDSHAKE = "server/variety/requests", "server/variety/handshake"
local ORDER, CROSSING = "lifecycle:handshake:survives-any-order", "server/jsonrpc/crossing-requests"
local HTTP, LEGACY = { transport = "http" }, { revision = protocol.LEGACY }

---@param picks fun(call: ServerCall): any
---@param status? integer by default the refusal is a JSON-RPC error
---@return fun()
local function refusing(picks, status)
  return server_takes(function(call)
    if not (call.message and picks(call)) then
      return false
    elseif status then
      call.http:respond(status)
    else
      call:error(protocol.INVALID_PARAMS)
    end
    return true
  end)
end

---@param picks fun(call: ServerCall): any
---@return fun()
local function exiting(picks)
  return server_takes(function(call)
    return picks(call) and os.exit(1)
  end)
end

---@param call ServerCall
---@return boolean is_early it is a request between the result of initialize and the notification
local function is_early(call)
  local session = call:session()
  if session and call.method == "notifications/initialized" then
    session.is_ready = true
  end
  return session ~= nil and not session.is_ready and call.id ~= nil and call.method ~= "ping"
end

---Takes for the answer to its request what `is_taken` picks among the client's messages.
---@param is_taken fun(message: Message, id: any): any
---@return fun()
local function awaiting(is_taken)
  local seen = {}
  return function()
    server_takes(function(call)
      seen[#seen + 1] = call.message
    end)()
    edits.wrapping(ServerCall, "ask", function(_, call, method, params)
      local id, before = "s" .. call.server.recorder:new_id(), #seen
      call:send({ jsonrpc = "2.0", id = id, method = method, params = params })
      return coroutines.wait(function()
        for i = before + 1, #seen do
          if is_taken(seen[i], id) then
            return table.remove(seen, i)
          end
        end
      end)
    end)()
  end
end

return {
  fault(
    MEMBERS,
    "demands arguments of a prompt that has none",
    REQUESTS,
    refusing(function(call)
      return call.method == "prompts/get" and call.params.arguments == nil
    end)
  ),
  fault(
    MEMBERS,
    "exits on a listing without params",
    REQUESTS,
    exiting(function(call)
      return call.method == "resources/list" and call.message.value.params == nil
    end),
    LEGACY
  ),
  fault(
    MEMBERS,
    "is silent when a progress token is 0",
    REQUESTS,
    server_takes(function(call)
      return call.method == "resources/read" and call.meta.progressToken == 0
    end),
    { stalls = true }
  ),
  fault(
    "lifecycle:envelope:client-info-optional",
    "never answers a request without clientInfo",
    "server/stateless/identity",
    server_takes(function(call)
      return call.modern and call.id and call.meta[protocol.META.client_info] == nil
    end),
    { stalls = true, field_bug = "F35" }
  ),
  fault(
    MEMBERS,
    "demands listChanged of roots",
    HANDSHAKE,
    refusing(function(call)
      return values.same(get(call.params, "capabilities", "roots"), {})
    end),
    LEGACY
  ),
  fault(
    MEMBERS,
    "exits on a cancellation with a reason",
    "server/variety/session",
    exiting(function(call)
      return call.method == "notifications/cancelled" and call.params.reason
    end),
    LEGACY
  ),
  fault(
    MEMBERS,
    "demands the name of a root",
    "server/variety/answers",
    edits.wrapping(ServerCall, "ask", function(original, ...)
      local response = original(...)
      local root = get(response, "result", "roots", 1)
      return (not root or root.name) and response or nil
    end),
    LEGACY
  ),
  fault(
    MEMBERS,
    "takes an empty argument for a missing one",
    "server/variety/arguments",
    refusing(function(call)
      return get(call.params, "arguments", "arg1") == ""
    end)
  ),
  fault(
    UNKNOWN,
    "refuses a capability that it does not know",
    HANDSHAKE,
    refusing(function(call)
      return get(call.params, "capabilities", "mcpsparUnknown")
    end),
    LEGACY
  ),
  fault(
    "message:members:wrong-type-answered",
    "exits when arguments is a string",
    "server/jsonrpc/wrong-types",
    exiting(function(call)
      return type(call.params.arguments) == "string"
    end)
  ),
  fault(
    ORDER,
    "exits on a request before notifications/initialized",
    "server/lifecycle/any-order",
    exiting(is_early),
    { field_bug = "F34" }
  ),
  fault(
    ORDER,
    "drops a request before notifications/initialized",
    "server/lifecycle/any-order",
    server_takes(is_early),
    { stalls = true, transport = "http" }
  ),
  fault(
    ORDER,
    "exits on a second initialize",
    "server/lifecycle/any-order",
    exiting(function(call)
      return call.method == "initialize" and call:session()
    end)
  ),
  fault(
    nil,
    "refuses a request before notifications/initialized",
    "server/lifecycle/any-order",
    refusing(is_early),
    LEGACY
  ),
  fault(
    "jsonrpc:id:per-direction",
    "takes any message with its request's id for the answer",
    CROSSING,
    awaiting(function(message, id)
      return message.id == id
    end)
  ),
  fault(
    "jsonrpc:response:server:matched-by-id",
    "gives each answer to its oldest request",
    CROSSING,
    awaiting(function(message)
      return message.kind == "result"
    end)
  ),
  fault(
    "http:media-type:takes-parameters",
    "takes only the bare media type",
    REQUESTS,
    refusing(function(call)
      return call.headers["content-type"] ~= "application/json"
    end, 415),
    { transport = "http", field_bug = "F33" }
  ),
  fault(
    "http:media-type:any-case",
    "takes a media type only in lower case",
    HANDSHAKE,
    refusing(function(call)
      return not call.headers["content-type"]:find("^application/json")
    end, 415),
    values.merge(HTTP, LEGACY)
  ),
  fault(
    "http:accept:reads-any-spelling",
    "does not take weights off Accept",
    REQUESTS,
    refusing(function(call)
      return call.headers.accept:find("q=")
    end, 406),
    HTTP
  ),
  fault(
    "http:body:reads-any-framing",
    "reads only as much as Content-Length says",
    REQUESTS,
    refusing(function(call)
      return not call.headers["content-length"]
    end, 400),
    HTTP
  ),
  fault(
    nil,
    "asks for a length",
    REQUESTS,
    refusing(function(call)
      return not call.headers["content-length"]
    end, 411),
    HTTP
  ),
  fault(
    "http:body:reads-any-spelling",
    "reads only the first line of a body",
    REQUESTS,
    refusing(function(call)
      return json.decode(call.message.raw:match("[^\n]*")) == nil
    end, 400),
    HTTP
  ),
  fault(
    "http:body:reads-any-framing",
    "decodes each piece of a body by itself",
    "server/http/split-body",
    edits.wrapping(Decoder, "data", function(original, decoder, channel, event, bytes)
      original(decoder, channel, event, utf8.len(bytes) and bytes or (bytes:gsub("[\x80-\xFF]", "\u{FFFD}")))
    end),
    HTTP
  ),
  fault(
    "http:headers:others-ignored",
    "refuses an empty header",
    REQUESTS,
    refusing(function(call)
      return call.headers["x-mcpspar-note"]
    end, 400),
    HTTP
  ),
  fault(
    "subscriptions:listen:server:acknowledges-first",
    "holds an event stream back until it ends",
    "server/subscriptions/acknowledge/number-ids",
    edits.wrapping(Exchange, "write", function(original, exchange, bytes)
      return exchange.call.method == "subscriptions/listen" or original(exchange, bytes)
    end),
    { transport = "http", stalls = true, field_bug = "F36" }
  ),
  fault(
    "tools:result:fits-output-schema",
    "rebuilds a result from its content alone",
    "server/tools/arguments",
    edits.server_results("tools/call", function(result)
      result.structuredContent = nil
    end),
    { revision = protocol.LEGACY, field_bug = "F37" }
  ),
  fault(
    "auth:token:server:reads-any-form",
    "compares the audience with a string",
    "server/auth/variety",
    edits.wrapping(Protection, "verify", function(original, ...)
      local claims = original(...)
      return claims and type(claims.aud) == "string" and claims or nil
    end),
    { transport = "http", protected = true }
  ),
}
