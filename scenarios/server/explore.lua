local Conversation = require("scenarios.lib.explore.conversation")
local as_client = require("scenarios.lib.explore.as_client")

-- --explore adds cases such as "seed-0/17". A case's name is all that a conversation is drawn from.
return scenario {
  title = "A generated conversation of overlapping requests, mistakes, cancellations and subscriptions",
  since = "2024-11-05",
  added = 3,
  circumstances = false,
  cases = { mix = {} },
  alone = "with-changes",
  run = function(t)
    Conversation.play(t, as_client)
  end,
}
