-- Clients that mishandle resources or prompts.
local Application = require("peers.reference.application")
local edits = require("tests.faults.edits")
local fault = require("tests.faults.fault")
local values = require("harness.runtime.values")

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
}
