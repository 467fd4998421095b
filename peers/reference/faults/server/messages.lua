-- Servers whose messages are wrong.
local Exchange = require("peers.server.exchange")
local edits = require("peers.reference.faults.edits")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local server_takes = require("peers.reference.faults.server_takes")

local HANDSHAKE, UNKNOWN = "server/lifecycle/handshake", "server/lifecycle/unknown-method/invented"

local function before_ping(act)
  return server_takes(function(call)
    return call.id == "text-id" and act(call)
  end)
end

return {
  {
    requirement = "jsonrpc:message:well-formed",
    name = "logs to standard output",
    scenario = HANDSHAKE,
    transport = "stdio",
    apply = before_ping(function(call)
      call.stdio:write("handling ping\n")
    end),
  },
  {
    requirement = "jsonrpc:message:well-formed",
    name = "sends Latin-1",
    scenario = HANDSHAKE,
    transport = "http",
    apply = before_ping(function(call)
      call.http:deliver('{"jsonrpc":"2.0","id":"text-id","result":{"a":"\xE9"}}', { is_last = true })
      return true
    end),
  },
  {
    requirement = "jsonrpc:message:well-formed",
    name = "sends a null error with its result",
    scenario = HANDSHAKE,
    apply = edits.server_results("ping", function(_, message)
      message.error = json.null
    end),
  },
  {
    requirement = "jsonrpc:response:echoes-id",
    name = "turns a number id into a string",
    scenario = UNKNOWN,
    stalls = true,
    apply = edits.server_errors(protocol.METHOD_NOT_FOUND, function(_, message)
      message.id = tostring(message.id)
    end),
  },
  {
    requirement = "jsonrpc:response:echoes-id",
    name = "refuses a method without the id",
    scenario = UNKNOWN,
    apply = edits.server_errors(protocol.METHOD_NOT_FOUND, function(_, message)
      message.id = json.null
    end),
  },
  {
    requirement = "jsonrpc:response:echoes-id",
    name = "misses a capability without the id",
    scenario = "server/mrtr/undeclared-input/required",
    transport = "http",
    apply = edits.server_errors(protocol.MISSING_CAPABILITY, function(_, message)
      message.id = json.null
    end),
  },
  {
    requirement = "jsonrpc:error:shape",
    name = "gives the code as a string",
    scenario = HANDSHAKE,
    apply = edits.server_errors(protocol.METHOD_NOT_FOUND, function(error)
      error.code = "-32601"
    end),
  },
  {
    requirement = "jsonrpc:error:shape",
    name = "gives no message",
    scenario = UNKNOWN,
    apply = edits.server_errors(protocol.METHOD_NOT_FOUND, function(error)
      error.message = nil
    end),
  },
  {
    requirement = "jsonrpc:request:answered",
    name = "ignores ping",
    scenario = HANDSHAKE,
    stalls = true,
    apply = before_ping(function()
      return true
    end),
  },
  {
    requirement = "jsonrpc:request:answered",
    name = "crashes on ping",
    scenario = HANDSHAKE,
    apply = before_ping(function()
      io.stderr:write("ping is not implemented\n")
      os.exit(70)
    end),
  },
  {
    requirement = "jsonrpc:result:states-type",
    name = "omits resultType from one listing",
    scenario = "server/lifecycle/unsupported-version/later/past",
    apply = edits.server_results("resources/list", function(result)
      result.resultType = nil
    end),
  },
  {
    requirement = "jsonrpc:method:unknown-32601",
    name = "calls an unknown method invalid",
    scenario = UNKNOWN,
    apply = edits.server_errors(protocol.METHOD_NOT_FOUND, function(error)
      error.code = protocol.INVALID_REQUEST
    end),
  },
  {
    requirement = "http:method:unknown-404",
    name = "refuses a method with status 200",
    scenario = UNKNOWN,
    transport = "http",
    apply = edits.server_errors(protocol.METHOD_NOT_FOUND, function()
      return 200
    end),
  },
  {
    requirement = "http:response:content-type",
    name = "calls JSON plain text",
    scenario = HANDSHAKE,
    transport = "http",
    apply = edits.wrapping(Exchange, "head", function(original, exchange, ...)
      exchange.headers["Content-Type"] = "text/plain"
      return original(exchange, ...)
    end),
  },
  {
    requirement = "lifecycle:handshake:result-shape",
    name = "answers initialize without serverInfo",
    scenario = HANDSHAKE,
    apply = edits.server_results("initialize", function(result)
      result.serverInfo = nil
    end),
  },
}
