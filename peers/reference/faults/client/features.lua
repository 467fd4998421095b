-- Clients that mishandle resources, prompts or log messages.
local Application = require("peers.reference.application")
local edits = require("peers.reference.faults.edits")
local fault = require("peers.reference.faults.fault")
local receiving = require("peers.reference.faults.client_receives")
local values = require("harness.lua.core.values")

return {
  fault(
    "resources:read:accepts-32002",
    "takes the old code for a broken server",
    "client/resources/not-found",
    edits.wrapping(Application, "report", function(original, call)
      return values.get(call.error, "code") == -32002 and { error = { message = "unknown error code" } }
        or original(call)
    end)
  ),
  fault(
    "prompts:capability:respected",
    "fetches the prompts with the tools",
    "client/prompts/undeclared",
    edits.wrapping(Application, "request", function(original, application, command)
      application.client:request("prompts/list")
      return original(application, command)
    end)
  ),
  fault(
    "logging:message:any-data-tolerated",
    "drops its calls at a log message that is no text",
    "client/logging/any-data",
    receiving("notifications/message", function(application, message)
      if type(message.params.data) ~= "string" then
        for _, call in pairs(application.calls) do
          call.timed_out = call.timed_out or not call.response and { event = "timeout" } or nil
        end
      end
    end)
  ),
}
