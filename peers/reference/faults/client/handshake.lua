-- Clients that get the legacy handshake wrong, or do not keep to it.
local Application = require("peers.reference.application")
local Client = require("peers.client")
local edits = require("peers.reference.faults.edits")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")

local LIFECYCLE = "client/lifecycle/"

local function after_handshake(act)
  return edits.wrapping(Application, "handshake", function(original, application)
    local report = original(application)
    act(application.client)
    return report
  end)
end

local function answering_pings(edit)
  return edits.client_sends(function(message)
    if message.result then
      edit(message)
    end
  end)
end

local asks_for_prompts = after_handshake(function(client)
  client:request("prompts/list")
end)

local lists_tasks = after_handshake(function(client)
  client:request("tasks/list")
end)

local function ignoring_server(test)
  return edits.wrapping(Client, "receive", function(original, client, message)
    return not test(message) and original(client, message)
  end)
end

return {
  {
    requirement = "lifecycle:handshake:client-waits",
    name = "lists while its initialize is unanswered",
    scenario = LIFECYCLE .. "handshake",
    transport = "stdio",
    apply = edits.wrapping(Client, "send", function(original, client, method, ...)
      local call = original(client, method, ...)
      return method == "initialize" and original(client, "tools/list") and call or call
    end),
  },
  {
    requirement = "lifecycle:handshake:refusal-reported",
    name = "carries on after a refused initialize",
    scenario = LIFECYCLE .. "failed-handshake",
    transport = "stdio",
    apply = edits.wrapping(Application, "handshake", function(original, application)
      local report = original(application)
      return report.error and report.error.code and { result = {} } or report
    end),
  },
  {
    requirement = "lifecycle:version:leaves-on-unknown",
    name = "accepts any older counter-offer",
    scenario = LIFECYCLE .. "failed-handshake",
    transport = "stdio",
    apply = edits.wrapping(Application, "accepts", function(_, _, revision)
      return revision <= protocol.LEGACY
    end),
  },
  {
    requirement = "lifecycle:version:offers-own",
    name = "asks for a version that it will not accept",
    scenario = LIFECYCLE .. "own-version",
    transport = "stdio",
    apply = edits.client_requests("initialize", function(params)
      params.protocolVersion = "2025-10-01"
    end),
  },
  {
    requirement = "lifecycle:version:offers-latest",
    name = "asks for an older version than it has",
    scenario = LIFECYCLE .. "handshake",
    transport = "stdio",
    apply = edits.client_requests("initialize", function(params)
      params.protocolVersion = "2025-06-18"
    end),
  },
  {
    requirement = "lifecycle:operation:keeps-to-handshake",
    name = "lists prompts that were not declared",
    scenario = LIFECYCLE .. "bare-server",
    apply = asks_for_prompts,
  },
  {
    requirement = "lifecycle:operation:keeps-to-handshake",
    name = "uses tasks before they existed",
    scenario = LIFECYCLE .. "bare-server",
    transport = "stdio",
    revision = "2025-06-18",
    apply = lists_tasks,
  },
  {
    requirement = "lifecycle:operation:keeps-to-handshake",
    name = "lists tasks that were not declared",
    scenario = LIFECYCLE .. "bare-server",
    transport = "stdio",
    apply = lists_tasks,
  },
  {
    requirement = "lifecycle:operation:heeds-handshake",
    name = "lists prompts that an older server did not declare",
    scenario = LIFECYCLE .. "bare-server",
    transport = "stdio",
    apply = asks_for_prompts,
  },
  {
    requirement = "ping:request:empty-result",
    name = "answers a ping with a pong",
    scenario = "client/ping/answer",
    apply = answering_pings(function(message)
      message.result.pong = true
    end),
  },
  {
    requirement = "ping:request:empty-result",
    name = "does not know ping",
    scenario = "client/ping/answer",
    transport = "stdio",
    apply = answering_pings(function(message)
      message.result, message.error = nil, { code = protocol.METHOD_NOT_FOUND, message = "Method not found" }
    end),
  },
  {
    requirement = "ping:request:empty-result",
    name = "ignores pings",
    scenario = "client/ping/answer",
    transport = "stdio",
    stalls = true,
    apply = ignoring_server(function(message)
      return message.method == "ping"
    end),
  },
  {
    requirement = "ping:refusal:no-reconnect",
    name = "connects anew when a ping is refused",
    field_bug = "F19",
    scenario = "client/ping/refused",
    apply = edits.wrapping(Application, "attempt", function(original, application, command)
      local report = original(application, command)
      if command.method == "ping" and report.error then
        application:open()
        application:handshake()
      end
      return report
    end),
  },
  {
    requirement = "jsonrpc:batch:received",
    name = "reads only the first message of a batch",
    scenario = "client/batches/received/requests",
    stalls = true,
    apply = ignoring_server(function(message)
      return message.batch and message ~= message.batch[1]
    end),
  },
  {
    requirement = "jsonrpc:batch:received",
    name = "takes a batched response for a malformed one",
    scenario = "client/batches/received/responses",
    transport = "http",
    apply = edits.wrapping(Application, "report", function(original, call)
      return call.response and call.response.batch and { error = { message = "malformed" } } or original(call)
    end),
  },
  {
    requirement = "jsonrpc:batch:well-formed",
    name = "puts initialize in a batch",
    scenario = LIFECYCLE .. "handshake",
    apply = edits.wrapping(Client, "greet", function(original, client)
      local params = client:initialize_params("2025-03-26")
      client:transmit(json.array({ { jsonrpc = "2.0", id = "b", method = "initialize", params = params } }))
      return original(client)
    end),
  },
  {
    requirement = "jsonrpc:batch:well-formed",
    name = "batches a response with a request",
    scenario = "client/ping/answer",
    transport = "stdio",
    apply = edits.wrapping(Client, "answer", function(_, client, request)
      local ping = { jsonrpc = "2.0", id = "after-" .. request.id, method = "ping" }
      return client:transmit({ { jsonrpc = "2.0", id = request.id, result = {} }, ping })
    end),
  },
  {
    name = "batches its notification, and answers pings with _meta",
    scenario = { LIFECYCLE .. "handshake", "client/ping/answer" },
    revision = "2025-03-26",
    apply = function()
      edits.wrapping(Client, "notify", function(original, client, method, params)
        if not protocol.revision(client.revision).batches then
          return original(client, method, params)
        end
        return client:transmit({ { jsonrpc = "2.0", method = method, params = params } }):wait()
      end)()
      answering_pings(function(message)
        message.result._meta = { ["com.example/load"] = 1 }
      end)()
    end,
  },
}
