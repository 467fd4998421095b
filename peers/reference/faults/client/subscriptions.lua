-- Clients that misreport what became of a subscription.
local Client = require("peers.client")
local edits = require("peers.reference.faults.edits")
local layer = require("peers.reference.layers.subscriptions")
local protocol = require("harness.lua.mcp.protocol")
local recovery = require("peers.reference.layers.recovery")

local PREFIX = "subscriptions:listen:client:"
local GRACEFUL, LOST = PREFIX .. "graceful-close", PREFIX .. "lost"

local function on_listen(replacement)
  return edits.wrapping(layer.commands, "listen", replacement)
end

local function ending(change)
  return edits.wrapping(layer, "ending_of", function(original, application, listen)
    return change(original(application, listen), listen, application)
  end)
end

local breaks_connection = ending(function(how, _, application)
  application.request = function()
    return { error = { message = "not connected" } }
  end
  return how
end)

return {
  {
    requirement = GRACEFUL,
    name = "calls every ending a loss",
    scenario = "client/subscriptions/graceful-close",
    apply = ending(function()
      return "lost"
    end),
  },
  {
    requirement = GRACEFUL,
    name = "disconnects when a listen completes",
    scenario = "client/subscriptions/graceful-close",
    apply = breaks_connection,
  },
  {
    requirement = LOST,
    name = "calls every ending graceful",
    scenario = "client/subscriptions/lost",
    apply = ending(function()
      return "graceful"
    end),
  },
  {
    name = "subscribes again by itself, and tells nobody",
    scenario = "client/subscriptions/lost",
    transport = "http",
    apply = edits.wrapping(layer, "ending_of", function(original, application, listen)
      local how = original(application, listen)
      return how == "lost"
          and original(application, application.client:listen(listen.sent.params.notifications))
        or how
    end),
  },
  {
    requirement = LOST,
    name = "takes the end of the stream for completion",
    scenario = "client/subscriptions/lost",
    transport = "http",
    apply = ending(function(how, listen)
      return listen.ended == "clean" and "graceful" or how
    end),
  },
  {
    requirement = LOST,
    name = "never tells of a reset",
    scenario = "client/subscriptions/lost/reset",
    transport = "http",
    stalls = true,
    apply = ending(function()
      require("harness.lua.core.coroutines").wait(function() end)
    end),
  },
  {
    requirement = LOST,
    name = "disconnects when a listen is lost",
    scenario = "client/subscriptions/lost/reset",
    transport = "http",
    apply = breaks_connection,
  },
  {
    requirement = PREFIX .. "reports-refusal",
    name = "reports success for a refused listen",
    scenario = "client/subscriptions/refused/no-such-method",
    field_bug = "F04",
    apply = on_listen(function(original, application, command)
      original(application, command)
      return { result = { filter = command.filter } }
    end),
  },
  {
    requirement = PREFIX .. "reports-refusal",
    name = "takes an unacknowledged result for a dropped link, and tries again",
    scenario = "client/subscriptions/refused/result-alone",
    field_bug = "F05",
    apply = on_listen(function(original, application, command)
      for _ = 1, 8 do
        original(application, command)
      end
      return original(application, command)
    end),
  },
  {
    requirement = PREFIX .. "narrower-acknowledgment",
    name = "takes what it asked for as granted",
    scenario = "client/subscriptions/narrower",
    apply = on_listen(function(original, application, command)
      original(application, command)
      return { result = { filter = command.filter } }
    end),
  },
  {
    name = "gives an error for a narrower acknowledgment",
    scenario = "client/subscriptions/narrower",
    transport = "stdio",
    apply = on_listen(function(original, application, command)
      original(application, command)
      return { error = { message = "not all of that is supported" } }
    end),
  },
  {
    requirement = PREFIX .. "correlates",
    name = "gives each acknowledgment to the oldest listen that has none",
    scenario = "client/subscriptions/interleaved",
    apply = on_listen(function(original, application, command)
      application.listens = (application.listens or 0) + 1
      local position = application.listens
      original(application, command)
      return {
        result = { filter = application.client:await(protocol.ACKNOWLEDGED, position).params.notifications },
      }
    end),
  },
  {
    requirement = PREFIX .. "listens-after-reconnect",
    name = "takes the old subscription for alive",
    scenario = "client/subscriptions/new-process",
    stalls = true,
    apply = edits.wrapping(recovery.commands, "reconnect", function(original, application)
      application.state[recovery].is_stopped, application.state[recovery] = true, nil
      return original(application)
    end),
  },
  {
    requirement = "subscriptions:changes:reach-application",
    name = "drops the URI of an update",
    scenario = "client/subscriptions/changes",
    transport = "stdio",
    stalls = true,
    apply = edits.wrapping(Client, "receive", function(original, client, message)
      message.params.uri = nil
      original(client, message)
    end),
  },
}
