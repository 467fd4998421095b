local answering = require("scenarios.lib.answering")
local listening = require("scenarios.lib.listening")

---@param t Context
---@param listen Call
---@param trigger Call
local function check_end(t, listen, trigger)
  local function cancellation()
    return values.filter(listening.heard(listen.client, "notifications/cancelled"), function(notification)
      return values.same(notification.params.requestId, listen.id)
    end)[1]
  end
  listen:wait_for(cancellation)
  if cancellation() then
    -- The listen's result may still follow, for the rules to judge.
    trigger:wait()
  end
  if listen.timed_out and not answering.completed(trigger) then
    t:skip(
      ("needs %s to end the subscription; it gave %s"):format(trigger.sent.params.name, trigger:describe())
    )
  end

  t:note(("result: %s; notifications/cancelled: %s"):format(listen.ok == true, cancellation() ~= nil))
  t:check("subscriptions:listen:server:signals-end", listen):that(
    listen.ok or cancellation(),
    "the listen's result, or notifications/cancelled for it",
    listen:describe()
  )
end

return scenario {
  title = "The server ends two subscriptions of its own accord",
  needs = { "resources.subscribe" },
  checks = { "subscriptions:listen:server:signals-end", "subscriptions:listen:server:tags-result" },
  run = function(t)
    local uri = listening.resource(t, "ending")
    local params = { name = t:fixture("test_trigger_subscription_end"), arguments = { uri = uri } }
    -- A process that shuts down can be neither replayed on nor reused.
    local client = t:client({ fresh = t.transport == "stdio" or nil })
    local listens = { listening.acknowledged(t, client, { resourceSubscriptions = { uri } }) }
    if t:catalogue_has(3) and not t:stand_in(params.name) then
      local second = client:listen({ resourceSubscriptions = { uri } })
      listens[2] = second:acknowledgment() and not listens[1]:is_over() and second or nil
      -- Those that end are then not the latest.
      client:listen({ resourceSubscriptions = { listening.resource(t, "lasting") } })
    end

    -- A server that ends its subscriptions by shutting down need not live to answer this.
    local trigger = client:send("tools/call", params, { deliberate = true })
    for _, listen in ipairs(listens) do
      check_end(t, listen, trigger)
    end

    -- The rules see whether the subscription is still told of updates. A stdio server may be shutting down.
    local update = listening.fixture_for(uri)
    if
      t:catalogue_has(3)
      and t.transport == "stdio"
      and trigger:wait().ok
      and t:has_fixture(update)
      and not t:stand_in(update)
    then
      for _ = 1, 2 do
        client:request("tools/call", { name = update, arguments = { uri = uri } }, { deliberate = true })
      end
    end
  end,
}
