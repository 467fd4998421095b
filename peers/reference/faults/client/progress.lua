-- Clients that get progress wrong.
local Client = require("peers.client")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local event_loop = require("native.io")
local fault = require("peers.reference.faults.fault")
local progress = require("peers.reference.layers.progress")
local protocol = require("harness.lua.mcp.protocol")
local receiving = require("peers.reference.faults.client_receives")

local PROGRESS = "notifications/progress"
local BURST, PARALLEL = "client/progress/burst", "client/progress/parallel"

local function tokens(token_for)
  return edits.wrapping(progress, "token_for", function(_, command)
    return token_for(command)
  end)
end

return {
  fault(
    "progress:token:type",
    "makes a token from the clock",
    BURST,
    tokens(function()
      return math.floor(event_loop.now()) + 0.5
    end)
  ),
  {
    requirement = "progress:token:unique",
    name = "has one token for each tool",
    scenario = PARALLEL,
    apply = tokens(function(command)
      return command.params.name
    end),
  },
  {
    name = "numbers the tokens of each connection from one, in every request",
    scenario = "client/http/lost-stream",
    transport = "http",
    revision = protocol.MODERN,
    apply = edits.wrapping(Client, "stamp", function(original, client, ...)
      local params = original(client, ...)
      client.tokens = (client.tokens or 0) + 1
      params._meta.progressToken = client.tokens
      return params
    end),
  },
  fault(
    "progress:token:sent-when-wanted",
    "takes a callback and sends no token",
    BURST,
    edits.client_requests("tools/call", function(params)
      params._meta.progressToken = nil
    end),
    { field_bug = "F26" }
  ),
  {
    requirement = "progress:report:delivered-before-result",
    name = "handles a response at once and progress a moment later",
    scenario = BURST,
    field_bug = "F25",
    apply = receiving(PROGRESS, function(application, message, usual)
      coroutines.spawn(function()
        if message.cause.response then
          application.tell({
            event = "error",
            client = application.settings.client,
            message = "unknown token",
          })
        else
          usual()
        end
      end)
    end),
  },
  fault(
    "progress:token:tracked",
    "tells every call of all progress",
    PARALLEL,
    receiving(PROGRESS, function(application, message)
      for _, id in pairs(application.state.progress) do
        application.tell({ event = "progress", id = id, params = message.params })
      end
    end)
  ),
  fault(
    "progress:report:valid-from-client",
    "reports progress by the request's id",
    "client/progress/from-client",
    receiving("ping", function(application, message, usual)
      application.client:notify(PROGRESS, { progressToken = message.id, progress = 1 })
      usual()
    end)
  ),
  fault(
    "progress:report:valid-from-client",
    "reports progress after it has answered",
    "client/progress/from-client",
    receiving("ping", function(application, message, usual)
      usual()
      if message.meta.progressToken then
        application.client:notify(PROGRESS, { progressToken = message.meta.progressToken, progress = 1 })
      end
    end)
  ),
  {
    name = "has whole numbers for progress tokens",
    scenario = "client/progress",
    transport = "stdio",
    apply = tokens(function(command)
      return -command.id
    end),
  },
}
