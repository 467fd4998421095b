local Conversation = require("scenarios.lib.explore.conversation")
local as_server = require("scenarios.lib.explore.as_server")

-- --explore adds cases such as "seed-0/17". A case's name is all that a conversation is drawn from.
return scenario {
  title = "A generated conversation of overlapping calls, progress, input, cancellations and subscriptions",
  since = "2024-11-05",
  added = 3,
  circumstances = false,
  cases = { mix = {} },
  run = function(t)
    if t.job.official_driver or t.job.host then
      t:skip("needs a driver that makes the calls that it is told to")
    end
    Conversation.play(t, as_server)
  end,
}
