local further = require("scenarios.lib.further")
local listening = require("scenarios.lib.listening")

local DELIVERED, UPDATE = "subscriptions:resources:updates-delivered", "test_trigger_resource_update"

return scenario {
  title = "A resource changes before the client unsubscribes, and after",
  through = "2025-11-25",
  needs = { "resources.subscribe" },
  checks = { "subscriptions:resources:subscribed-only", DELIVERED },
  alone = "with-changes",
  run = function(t)
    local is_new = t:catalogue_has(3)
    -- A stand-in has no second resource.
    local kept = not t:stand_in(t:fixture(UPDATE)) and is_new and listening.resource(t, "kept")
    local client, uri = t:client(), listening.resource(t, is_new and "Dropped%20one" or "dropped")
    if not client:open_stream() then
      t:not_applicable("the server has no stream for updates")
    end
    local function check_told(of, which)
      local told = listening.update(t, client, of)
      t:check(DELIVERED):that(told, "an update of " .. which, "none")
      return told
    end
    local function flush()
      if kept then
        return check_told(kept, "the resource that is still subscribed to")
      end
      listening.flush(t, client)
      return true
    end

    if kept then
      t:control(client:request("resources/subscribe", { uri = kept }))
    end
    t:control(client:request("resources/subscribe", { uri = uri }))
    -- A server may refuse a second subscription, and one unsubscribe ends the updates whether it does or not.
    if is_new then
      client:request("resources/subscribe", { uri = uri }, { deliberate = true })
    end
    if not listening.update(t, client, uri) then
      if not (kept and listening.update(t, client, kept)) then
        t:skip("needs a server that tells of updates")
      end
      t:check(DELIVERED):that(false, "an update of a resource that was subscribed to twice", "none")
      return
    end
    local unsubscribed = t:control(client:request("resources/unsubscribe", { uri = uri }))
    if kept and further.is_due(t) then
      client:request("resources/unsubscribe", { uri = listening.resource(t, "never") }, { deliberate = true })
    end
    if not flush() then
      return
    end
    local before = #listening.heard(client, listening.UPDATED, uri)
    listening.trigger(t, client, UPDATE, uri)
    flush()
    local late = listening.heard(client, listening.UPDATED, uri)[before + 1]
    t:check("subscriptions:resources:subscribed-only", unsubscribed, late)
      :that(not late, "no more updates of " .. uri, "one came")
    if kept and further.is_due(t) then
      t:control(client:request("resources/subscribe", { uri = uri }))
      check_told(uri, "a resource that was subscribed to anew")
    end
  end,
}
