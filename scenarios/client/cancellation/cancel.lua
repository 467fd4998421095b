local driven = require("scenarios.lib.driven")
local further = require("scenarios.lib.further")
local held_calls = require("scenarios.lib.held_calls")

local LATE = { content = { { type = "text", text = "too late" } } }

---@param t Context
---@param connection Command
---@param server Server
local function cancel_subscription(t, connection, server)
  local before = #server:received("subscriptions/listen")
  local subscription = connection:listen({ resourceSubscriptions = { "test://watched-resource" } })
  local listen = server:received("subscriptions/listen")[before + 1]
  if subscription.ok and listen then
    subscription:cancel()
    held_calls.check_cancelled(t, t:check(held_calls.signal_of(t)), listen)
  end
end

return scenario {
  title = "The application cancels some of its calls, and the server answers them all the same",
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
    if further.is_due(t) then
      local failing, failing_call = held_calls.start(t, server, connection)
      failing:cancel()
      failing_call.deliberate = true
      failing_call:error(protocol.INTERNAL_ERROR)
    end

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
    if
      protocol.is_modern(t.revision)
      and t:has("listen")
      and further.is_due(t)
      and not t.has_failed_check
    then
      cancel_subscription(t, connection, server)
    end
  end,
}
