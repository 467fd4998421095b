local driven = require("scenarios.lib.driven")
local held_calls = require("scenarios.lib.held_calls")

local LATE = { content = { { type = "text", text = "too late" } } }

return scenario {
  title = "The application cancels one of two calls, and the server answers it all the same",
  since = "2024-11-05",
  needs = { "cancel" },
  checks = {
    "cancellation:notice:names-own-request",
    "cancellation:race:survived",
    "cancellation:response:late-is-ignored",
    "cancellation:signal:closes-stream",
    "cancellation:signal:notice-in-session",
    "cancellation:signal:notice-on-stdio",
  },
  run = function(t)
    local server, connection = held_calls.setting(t)
    local unwanted, unwanted_call = held_calls.start(t, server, connection)
    local wanted, wanted_call = held_calls.start(t, server, connection)

    unwanted:cancel()
    if
      protocol.revision(t.revision).disconnect_is_defined
      and (t.transport == "http" or protocol.is_modern(t.revision))
    then
      held_calls.check_cancelled(t, t:check(held_calls.signal_of(t)), unwanted_call)
    end
    unwanted_call.deliberate = true
    unwanted_call:result(LATE)
    wanted_call:default()
    wanted:wait()
    local after = connection:request("prompts/list")

    t:check("cancellation:race:survived")
      :succeeded(wanted, "the other call")
      :succeeded(after, "the next request")
    driven(t, "report what reached the caller")
    local reached = values.filter({ unwanted, wanted, after }, function(outcome)
      return values.covers(outcome.result, LATE)
    end)[1]
    t:check("cancellation:response:late-is-ignored", unwanted_call, reached)
      :that(not reached, "the late result reaches no caller", "it reached one")
  end,
}
