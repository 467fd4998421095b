-- Clients that lose something between their application and the wire.
local Application = require("peers.reference.application")
local Client = require("peers.client")
local edits = require("peers.reference.faults.edits")
local fault = require("peers.reference.faults.fault")
local progress = require("peers.reference.layers.progress")
local values = require("harness.lua.core.values")

local REACH, NOTIFICATIONS = "message:members:reach-application", "client/variety/notifications"

local function reporting(edit)
  return edits.wrapping(Application, "request", function(original, application, command)
    local report = original(application, command)
    edit(values.object(report.result))
    return report
  end)
end

local function receiving(edit)
  return edits.wrapping(Client, "receive", function(original, client, message)
    if edit(message) ~= false then
      original(client, message)
    end
  end)
end

return {
  fault(
    REACH,
    "drops hasMore from a completion",
    "client/variety/results/whole",
    reporting(function(result)
      values.object(result.completion).hasMore = nil
    end)
  ),
  fault(
    REACH,
    "rounds progress down",
    NOTIFICATIONS,
    edits.wrapping(progress, "receive", function(original, application, proceed, message)
      message.params.progress = message.params.progress == 0.5 and 0 or message.params.progress
      original(application, proceed, message)
    end)
  ),
  fault(
    "subscriptions:changes:none-lost",
    "drops an update of a part of a resource",
    NOTIFICATIONS,
    receiving(function(message)
      return not tostring(message.params.uri):find("/part$")
    end),
    { stalls = true }
  ),
  fault(
    "message:arguments:sent-unchanged",
    "decodes the URI that it reads",
    "client/variety/arguments",
    edits.client_requests("resources/read", function(params)
      params.uri = params.uri:gsub("%%2F", "/")
    end)
  ),
  fault(
    nil,
    "leaves out cache hints, icons and the result's _meta",
    "client/variety/results/whole",
    reporting(function(result)
      result.ttlMs, result.cacheScope, result._meta = nil, nil, nil
      for _, tool in ipairs(values.array(result.tools)) do
        tool.icons = nil
      end
    end)
  ),
}
