-- Clients that mishandle ids, notifications, results or error codes.
local Application = require("peers.reference.application")
local Client = require("peers.client")
local answers = require("peers.client.answers")
local edits = require("peers.reference.faults.edits")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local stateless = require("peers.reference.layers.stateless")
local validity = require("harness.lua.mcp.validity")
local values = require("harness.lua.core.values")

local REQUESTS, BAITED = "client/jsonrpc/server-requests", "client/jsonrpc/baited"
local OUT_OF_ORDER, CODES = "client/jsonrpc/out-of-order", "client/jsonrpc/legacy-codes"
local EXTENSIONS = "client/stateless/extensions"
local LARGE_IDS = "client/jsonrpc/large-ids"

local function responding(edit)
  return edits.wrapping(answers, "respond", function(original, ...)
    local response = original(...)
    edit(response)
    return response
  end)
end

local function receiving(act)
  return edits.wrapping(Client, "receive", function(original, client, message)
    if not act(client, message) then
      original(client, message)
    end
  end)
end

local function after_attempt(act)
  return edits.wrapping(Application, "attempt", function(original, application, command)
    local report = original(application, command)
    return act(report, application, function()
      return original(application, command)
    end) or report
  end)
end

local function after_discovery(act)
  return edits.wrapping(Application, "adopt", function(original, application, discovered)
    return act(discovered, application.client) or original(application, discovered)
  end)
end

return {
  {
    requirement = "jsonrpc:request:id-unique",
    name = "gives every tool call one id",
    scenario = OUT_OF_ORDER,
    stalls = true,
    revision = protocol.MODERN,
    apply = edits.client_requests("tools/call", function(_, message)
      message.id = "call"
    end),
  },
  {
    requirement = "jsonrpc:request:id-unique",
    name = "counts anew after the handshake",
    scenario = BAITED,
    revision = protocol.LEGACY,
    apply = edits.client_requests("notifications/initialized", function(_, _, client)
      client.last_id = 0
    end),
  },
  {
    name = "uses an id again once it is answered",
    scenario = BAITED,
    revision = protocol.MODERN,
    apply = edits.wrapping(Client, "send", function(original, client, method, ...)
      local latest = client.calls[#client.calls]
      if method == "tools/call" and latest and latest.response and latest.sent.id == client.last_id then
        client.last_id = client.last_id - 1
      end
      return original(client, method, ...)
    end),
  },
  {
    requirement = "jsonrpc:request:client:answered",
    name = "takes a request with id 0 for a notification",
    scenario = REQUESTS,
    transport = "stdio",
    stalls = true,
    apply = receiving(function(_, message)
      return message.id == 0
    end),
  },
  {
    requirement = "jsonrpc:response:client:echoes-id",
    name = "answers with the id as a string",
    scenario = REQUESTS,
    apply = responding(function(response)
      response.id = tostring(response.id)
    end),
  },
  {
    requirement = "jsonrpc:response:client:echoes-large-id",
    name = "keeps ids in a double",
    scenario = LARGE_IDS,
    apply = responding(function(response)
      response.id = validity.is_large_id(response.id) and math.tointeger(response.id + 0.0) or response.id
    end),
  },
  {
    requirement = "jsonrpc:response:client:echoes-large-id",
    name = "cuts ids to 32 bits",
    scenario = LARGE_IDS,
    transport = "stdio",
    apply = responding(function(response)
      response.id = validity.is_large_id(response.id) and response.id & 0xFFFFFFFF or response.id
    end),
  },
  {
    name = "refuses a large id as unreadable",
    scenario = LARGE_IDS,
    apply = responding(function(response)
      if validity.is_large_id(response.id) then
        response.id, response.result = json.null, nil
        response.error = { code = protocol.INVALID_REQUEST, message = "The id is out of range" }
      end
    end),
  },
  {
    requirement = "jsonrpc:error:client:shape",
    name = "gives an error no message",
    scenario = REQUESTS,
    transport = "stdio",
    apply = responding(function(response)
      values.object(response.error).message = nil
    end),
  },
  {
    requirement = "jsonrpc:method:client:unknown-32601",
    name = "calls an unknown method an internal error",
    scenario = REQUESTS,
    transport = "stdio",
    apply = responding(function(response)
      values.object(response.error).code = -32603
    end),
  },
  {
    requirement = "jsonrpc:notification:no-id",
    name = "gives initialized an id",
    scenario = BAITED,
    transport = "http",
    apply = edits.client_requests("notifications/initialized", function(_, message)
      message.id = "note"
    end),
  },
  {
    requirement = "jsonrpc:notification:no-reply",
    name = "refuses an unknown notification",
    scenario = BAITED,
    apply = receiving(function(client, message)
      return message.kind == "notification" and client:transmit(answers.respond(client, message))
    end),
  },
  {
    requirement = "jsonrpc:direction:no-client-responses",
    name = "answers a modern server's ping",
    scenario = BAITED,
    apply = receiving(function(client, message)
      return message.kind == "request" and client:transmit(answers.respond(client, message))
    end),
  },
  {
    requirement = "jsonrpc:response:matched-by-id",
    name = "hands results out in the order of their arrival",
    scenario = OUT_OF_ORDER,
    transport = "stdio",
    apply = function()
      local arrived = {}
      receiving(function(_, message)
        arrived[#arrived + 1] = values.get(message.request, "method") == "tools/call" and message.result
          or nil
      end)()
      local sent = 0
      edits.wrapping(Application, "attempt", function(original, application, command)
        sent = sent + (command.method == "tools/call" and 1 or 0)
        local place, report = sent, original(application, command)
        return command.method == "tools/call" and { result = arrived[place] or arrived[1] } or report
      end)()
    end,
  },
  {
    requirement = "jsonrpc:result:unknown-type-invalid",
    name = "takes any resultType for complete",
    scenario = "client/jsonrpc/result-type/invented",
    apply = edits.wrapping(stateless, "knows", function()
      return true
    end),
  },
  {
    requirement = "jsonrpc:code:legacy-range-opaque",
    name = "takes -32001 for a header mismatch",
    scenario = CODES,
    transport = "http",
    apply = after_attempt(function(report, application, again)
      return values.get(report.error, "code") == -32001
        and application.client:request("tools/list")
        and again()
    end),
  },
  {
    name = "tries every failed call once more",
    scenario = CODES,
    transport = "http",
    apply = after_attempt(function(report, _, again)
      return report.error and again()
    end),
  },
  {
    requirement = "jsonrpc:message:reads-large",
    name = "cannot read past 64 KiB",
    field_bug = "F12",
    scenario = "client/jsonrpc/large-result",
    apply = after_attempt(function(report)
      return #json.encode(report) > 65536 and { error = { message = "the line is too long" } }
    end),
  },
  {
    requirement = "lifecycle:envelope:ignores-identity",
    name = "refuses a server without a name",
    scenario = "client/stateless/identity",
    transport = "http",
    apply = after_discovery(function(discovered)
      return not values.get(discovered, "_meta", protocol.META.server_info)
        and { error = { message = "who?" } }
    end),
  },
  {
    requirement = "lifecycle:extensions:prefixed-identifier",
    name = "declares an extension without a prefix",
    scenario = EXTENSIONS,
    transport = "http",
    apply = after_discovery(function(_, client)
      client.capabilities = { extensions = { ui = {} } }
    end),
  },
  {
    requirement = "lifecycle:extensions:one-sided",
    name = "uses its extension on any server",
    scenario = EXTENSIONS,
    transport = "http",
    apply = after_discovery(function(_, client)
      return client.capabilities.extensions and client:request("example/hello") and nil
    end),
  },
  {
    requirement = "lifecycle:extensions:ignores-unknown",
    name = "refuses a server with an unknown extension",
    scenario = EXTENSIONS,
    transport = "http",
    apply = after_discovery(function(discovered)
      return values.get(discovered.capabilities, "extensions", "com.example/server-only")
        and { error = { message = "what?" } }
    end),
  },
}
