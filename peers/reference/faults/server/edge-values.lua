-- Servers that trip over a name that every object has, over null, or over a member too many.
local fault = require("peers.reference.faults.fault")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local server_takes = require("peers.reference.faults.server_takes")
local values = require("harness.lua.core.values")

local INHERITED = "constructor"

return {
  fault(
    "jsonrpc:method:unknown-32601",
    "finds a handler for a method that its table inherits",
    "server/lifecycle/unknown-method/inherited",
    server_takes(function(call)
      return call.method == INHERITED and not call:result()
    end)
  ),
  fault(
    "prompts:get:standard-errors",
    "fails on a prompt that its table inherits",
    "server/prompts/refusals",
    server_takes(function(call)
      return call.params.name == INHERITED and not call:error(protocol.INTERNAL_ERROR)
    end)
  ),
  fault(
    "tools:call:validates-arguments",
    "takes null for zero in a required argument",
    "server/tools/arguments",
    server_takes(function(call)
      if values.get(call.params, "arguments", "b") == json.null then
        call.params.arguments.b = 0
      end
    end)
  ),
  fault(
    "tools:call:applies-whole-schema",
    "overlooks additionalProperties",
    "server/tools/arguments",
    server_takes(function(call)
      values.object(call.params.arguments).mcpspar = nil
    end)
  ),
}
