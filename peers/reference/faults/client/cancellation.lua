-- Clients that get cancellation or timeouts wrong.
local Call = require("peers.client.call")
local Client = require("peers.client")
local cancellation = require("peers.reference.layers.cancellation")
local edits = require("peers.reference.faults.edits")
local fault = require("peers.reference.faults.fault")
local protocol = require("harness.lua.mcp.protocol")
local receiving = require("peers.reference.faults.client_receives")
local values = require("harness.lua.core.values")

local CANCELLED = "notifications/cancelled"
local CANCEL, TIMEOUT = "client/cancellation/cancel", "client/cancellation/timeout"
local OWN_REQUEST = "cancellation:notice:names-own-request"

local function aborting(abort)
  return edits.wrapping(Call, "abort", function(_, call)
    if not call:is_over() then
      call.aborted = true
      abort(call)
    end
  end)
end

local function cancelling_as(change)
  return edits.client_requests(CANCELLED, function(params)
    params.requestId = change(params.requestId)
  end)
end

return {
  {
    requirement = OWN_REQUEST,
    name = "cancels by the id as a string",
    scenario = CANCEL,
    revision = "2024-11-05",
    apply = cancelling_as(tostring),
  },
  fault(
    OWN_REQUEST,
    "cancels a call that is over",
    "client/cancellation/too-late",
    edits.wrapping(Call, "abort", function(_, call)
      call.client.link:abort(call)
    end)
  ),
  fault(
    "cancellation:initialize:never",
    "cancels an initialize that times out",
    "client/cancellation/initialize",
    edits.wrapping(Client, "greet", function(original, client, version)
      local call = original(client, version)
      if call.timed_out then
        client:notify(CANCELLED, { requestId = call.id })
      end
      return call
    end)
  ),
  fault(
    "cancellation:signal:notice-on-stdio",
    "only stops waiting",
    CANCEL,
    aborting(function() end),
    { stalls = true }
  ),
  fault(
    "cancellation:signal:notice-on-stdio",
    "only stops waiting for a subscription",
    CANCEL,
    aborting(function(call)
      if call.sent.method ~= "subscriptions/listen" then
        call.client.link:abort(call)
      end
    end),
    { stalls = true }
  ),
  fault(
    "cancellation:signal:closes-stream",
    "posts a cancellation and leaves the stream open",
    CANCEL,
    aborting(function(call)
      call.client:notify(CANCELLED, { requestId = call.id })
    end),
    { transport = "http", stalls = true, field_bug = "F24" }
  ),
  fault(
    "cancellation:signal:notice-in-session",
    "only closes the stream",
    CANCEL,
    aborting(Call.disconnect),
    { transport = "http", stalls = true }
  ),
  fault(
    "cancellation:response:late-is-ignored",
    "cancels, and waits on for the response",
    CANCEL,
    edits.wrapping(Call, "abort", function(_, call)
      call.client.link:abort(call)
    end)
  ),
  fault(
    "cancellation:race:survived",
    "takes a late response for a broken connection",
    CANCEL,
    receiving(nil, function(application, message, usual)
      if values.get(message.request, "cancelled") then
        function application.request()
          return { error = { message = "not connected" } }
        end
      end
      usual()
    end)
  ),
  fault(
    "cancellation:race:survived",
    "gives its calls up when a request that it has answered is cancelled",
    "client/cancellation/crossed",
    edits.wrapping(cancellation, "request", function(original, application, ...)
      local report = original(application, ...)
      local notice = values.filter(application.client.notifications, function(notification)
        return notification.method == CANCELLED
      end)[1]
      return notice and { error = { message = "cancelled" } } or report
    end),
    { revision = protocol.LEGACY }
  ),
  fault(
    "cancellation:notice:invalid-is-ignored",
    "takes a server's cancellation to be of the client's request",
    "client/cancellation/invalid",
    receiving(CANCELLED, function(application, message)
      for _, call in pairs(application.calls) do
        call.timed_out = call.timed_out
          or call.id == message.params.requestId and not call.response and { event = "timeout" }
          or nil
      end
    end)
  ),
  fault(
    "cancellation:work:client-stops",
    "overlooks the cancellation of request 0",
    "client/cancellation/by-server",
    receiving(CANCELLED, function(_, message, usual)
      if message.params.requestId ~= 0 then
        usual()
      end
    end),
    { field_bug = "F22" }
  ),
  fault(
    "cancellation:work:client-stops",
    "answers a cancelled request with an error",
    "client/cancellation/by-server",
    receiving(CANCELLED, function(application, message, usual)
      usual()
      local refusal = { code = 0, message = "Request cancelled" }
      application.client:transmit({ jsonrpc = "2.0", id = message.params.requestId, error = refusal })
    end),
    { field_bug = "F23" }
  ),
  fault(
    "cancellation:timeout:per-request",
    "has a timeout for tool calls alone",
    TIMEOUT,
    edits.client_sends(function(message, bend)
      bend.timeout_ms = message.method == "tools/call" and bend.timeout_ms or nil
    end),
    { stalls = true, revision = protocol.MODERN }
  ),
  fault(
    "cancellation:timeout:cancels",
    "times out without a word",
    TIMEOUT,
    edits.wrapping(cancellation, "withdraw", function() end),
    { stalls = true, revision = protocol.MODERN }
  ),
  fault(
    "cancellation:timeout:despite-progress",
    "has no timeout for a call that reports progress",
    "client/cancellation/endless-progress",
    edits.client_sends(function(message, bend)
      bend.timeout_ms = not values.get(message.params, "_meta", "progressToken") and bend.timeout_ms or nil
    end),
    { stalls = true, revision = protocol.MODERN }
  ),
  {
    name = "posts a cancellation as well as closing the stream",
    scenario = CANCEL,
    transport = "http",
    revision = protocol.MODERN,
    apply = aborting(function(call)
      call.client:notify(CANCELLED, { requestId = call.id })
      call:disconnect()
    end),
  },
  fault(
    "cancellation:work:client-stops",
    "stops all its handlers at one cancellation",
    "client/cancellation/by-server",
    receiving(CANCELLED, function(application, message, usual)
      for id in pairs(values.merge(application.state.held)) do
        message.params.requestId = id
        usual()
      end
    end)
  ),
}
