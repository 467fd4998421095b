-- Clients that keep something of a request or a session for longer than it lasts, or for another.
local Application = require("peers.reference.application")
local Client = require("peers.client")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local fault = require("peers.reference.faults.fault")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local IN_SESSION = { transport = "http", revision = protocol.LEGACY }

return {
  fault(
    "jsonrpc:response:matched-by-id",
    "gives a read the result of another that is under way",
    "client/jsonrpc/out-of-order",
    edits.wrapping(Application, "attempt", function(original, application, command)
      for _, call in pairs(command.method == "resources/read" and application.calls or {}) do
        if call.sent.method == command.method and not call:is_over() then
          return Application.report(call:wait())
        end
      end
      return original(application, command)
    end)
  ),
  fault(
    "lifecycle:reconnect:starts-afresh",
    "takes a request for a repetition if an earlier session had its id",
    "client/lifecycle/reconnect",
    function()
      local seen = {}
      edits.wrapping(Client, "answer", function(original, client, request)
        if not seen[request.id] then
          seen[request.id] = true
          original(client, request)
        end
      end)()
    end,
    { revision = protocol.LEGACY, stalls = true }
  ),
  fault(
    "jsonrpc:request:client:answered",
    "answers only the latest of the requests that overlap",
    "client/jsonrpc/overlapping-requests",
    edits.wrapping(Client, "transmit", function(original, client, message, bend)
      if not message.result then
        return original(client, message, bend)
      end
      client.latest_answer = message
      coroutines.spawn(function()
        coroutines.pause(50)
        return client.latest_answer == message and original(client, message, bend)
      end)
    end),
    { revision = protocol.LEGACY, stalls = true }
  ),
  fault(
    "session:id:sent-back",
    "forgets its session id at an HTTP error",
    "client/http/failed-neighbour",
    edits.wrapping(Application, "attempt", function(original, application, command)
      local report = original(application, command)
      if application.calls[command.id].status == 500 then
        application.client.session_id = nil
      end
      return report
    end),
    IN_SESSION
  ),
  fault(
    "jsonrpc:request:fails-alone",
    "gives up all its calls at an HTTP error",
    "client/http/failed-neighbour",
    edits.wrapping(Application, "attempt", function(original, application, command)
      local report = original(application, command)
      application.has_failed = application.has_failed or application.calls[command.id].status == 500
      return application.has_failed and { error = { message = "the connection has failed" } } or report
    end),
    { transport = "http" }
  ),
  fault(
    "cancellation:notice:names-own-request",
    "lets the timer of a refused request run on",
    "client/cancellation/timeout",
    edits.wrapping(Application, "attempt", function(original, application, command)
      local report, call = original(application, command), application.calls[command.id]
      if call.error and command.timeout_ms then
        coroutines.spawn(function()
          coroutines.pause(command.timeout_ms / 2)
          application.client:notify("notifications/cancelled", { requestId = call.id })
        end)
      end
      return report
    end)
  ),
  fault(
    "jsonrpc:request:client:answered",
    "takes a request with the id 0 on its GET stream for a notification",
    "client/jsonrpc/server-requests",
    edits.wrapping(Client, "answer", function(original, client, request)
      if request.id ~= 0 or request.channel ~= client.stream.channel then
        original(client, request)
      end
    end),
    IN_SESSION
  ),
  fault(
    "tasks:handle:declared-throughout",
    "answers a task without declaring the extension",
    "client/tasks/input",
    edits.wrapping(Client, "request", function(original, client, method, params, bend)
      local bare = method == "tasks/update" and { meta = { [protocol.META.client_capabilities] = {} } }
      return original(client, method, params, bare or bend)
    end)
  ),
  fault(
    "subscriptions:changes:keep-arriving",
    "hears only its newest subscription",
    "client/subscriptions/changes",
    edits.wrapping(Client, "receive", function(original, client, message)
      client.newest = message.method == protocol.ACKNOWLEDGED and message.subscription or client.newest
      if not message.subscription or message.subscription == client.newest then
        original(client, message)
      end
    end),
    { stalls = true }
  ),
  fault(
    "mrtr:retry:no-leak",
    "begins a new call with the state of a retry that failed",
    "client/mrtr/later-call",
    edits.wrapping(Client, "send", function(original, client, method, params, bend)
      local latest = client.latest_call
      local has_failed = latest and latest.error and latest.sent.method == method
      client.latest_call = original(client, method, has_failed and latest.sent.params or params, bend)
      return client.latest_call
    end)
  ),
  fault(
    "tasks:cancel:spares-other-tasks",
    "cancels the task that it was given last",
    "client/tasks/cancel",
    edits.wrapping(Client, "request", function(original, client, method, params, bend)
      local id = values.get(params, "taskId")
      client.task_ids = client.task_ids or {}
      if id and not values.has(client.task_ids, id) then
        table.insert(client.task_ids, id)
      end
      local newest = { taskId = client.task_ids[#client.task_ids] }
      return original(client, method, method == "tasks/cancel" and newest or params, bend)
    end)
  ),
  fault(
    nil,
    "uses the id of a listen again once the server has cancelled that",
    "client/subscriptions/graceful-close/cancelled",
    edits.wrapping(Client, "receive", function(original, client, message)
      original(client, message)
      if message.method == "notifications/cancelled" then
        client.last_id = message.params.requestId - 1
      end
    end)
  ),
}
