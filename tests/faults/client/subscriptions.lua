-- Clients that misreport how a subscription ended.
local layer = require("peers.reference.layers.subscriptions")
local edits = require("tests.faults.edits")

local GRACEFUL, LOST = "subscriptions:listen:client:graceful-close", "subscriptions:listen:client:lost"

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
      require("harness.runtime.tasks").wait(function() end)
    end),
  },
  {
    requirement = LOST,
    name = "disconnects when a listen is lost",
    scenario = "client/subscriptions/lost/reset",
    transport = "http",
    apply = breaks_connection,
  },
}
