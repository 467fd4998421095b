-- Servers that mishandle ids, notifications or the kinds of message.
local ServerCall = require("peers.server.call")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local features = require("peers.server.features")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local server_takes = require("peers.reference.faults.server_takes")
local validity = require("harness.lua.mcp.validity")

local IDS, STREAMS = "server/jsonrpc/ids", "server/http/streams"
local NOTIFICATIONS, CONCURRENT = "server/jsonrpc/notifications", "server/jsonrpc/concurrent"
local OWN_REQUESTS = "server/jsonrpc/own-requests"
local LARGE_IDS = "server/jsonrpc/large-ids"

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
    requirement = "jsonrpc:response:echoes-id",
    name = "has a null id in errors where the id is zero",
    scenario = "server/jsonrpc/ids-in-refusals/unknown-method",
    transport = "stdio",
    stalls = true,
    apply = edits.server_errors(protocol.METHOD_NOT_FOUND, function(_, message)
      message.id = message.id == 0 and json.null or message.id
    end),
  },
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
    scenario = LARGE_IDS,
    stalls = true,
    apply = edits.server_sends(function(message)
      message.id = validity.is_large_id(message.id) and math.tointeger(message.id + 0.0) or message.id
    end),
  },
  {
    requirement = "jsonrpc:response:echoes-large-id",
    name = "drops a request with a large id",
    scenario = LARGE_IDS,
    transport = "http",
    apply = server_takes(function(call)
      return validity.is_large_id(call.id) and not call.http:respond(202)
    end),
  },
  {
    requirement = "jsonrpc:response:echoes-large-id",
    name = "cuts a large id to 32 bits",
    scenario = LARGE_IDS,
    transport = "http",
    apply = edits.server_sends(function(message)
      message.id = validity.is_large_id(message.id) and message.id & 0xFFFFFFFF or message.id
    end),
  },
  {
    name = "refuses a large id as unreadable",
    scenario = LARGE_IDS,
    apply = server_takes(function(call)
      return validity.is_large_id(call.id)
        and not call:error(protocol.INVALID_REQUEST, { id = json.null, status = 400 })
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
      local recorder = call.server.recorder
      local last_id = recorder.last_id
      recorder.last_id = -2
      coroutines.spawn(function()
        recorder.last_id = math.max(last_id, recorder.last_id)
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
    name = "answers out of order",
    scenario = { CONCURRENT, NOTIFICATIONS },
    apply = edits.wrapping(features, "offer", function(original, hook, call)
      if hook == "intercept" and (call.method == "server/discover" or call.method == "ping") then
        coroutines.pause(5)
      end
      return original(hook, call)
    end),
  },
  {
    requirement = "jsonrpc:id:type-matters",
    name = "takes an id for one in use that has the same digits",
    scenario = "server/jsonrpc/twin-ids",
    transport = "stdio",
    apply = function()
      local latest = {}
      server_takes(function(call)
        local earlier = call.id and latest[tostring(call.id)]
        latest[tostring(call.id)] = call
        return earlier and earlier:is_open() and not call:error(protocol.INVALID_REQUEST)
      end)()
    end,
  },
}
