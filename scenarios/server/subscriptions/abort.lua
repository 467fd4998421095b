local listening = require("scenarios.lib.listening")

local FILTER, CHANGED = { toolsListChanged = true }, "notifications/tools/list_changed"

return scenario {
  title = "A client aborts one of its subscriptions, and carries on",
  added = 1,
  checks = {
    "subscriptions:listen:server:silent-after-abort",
    "subscriptions:listen:server:survives-abort",
  },
  alone = "with-changes",
  run = function(t)
    local client = t:client()
    t:control(client:request("server/discover"))
    local aborted = listening.acknowledged(t, client, FILTER)
    local control = listening.acknowledged(t, client, FILTER)
    local function make_change()
      return select(2, listening.change(t, client, "test_trigger_tool_change"))
    end
    local can_change = t:has_fixture("test_trigger_tool_change")
      and listening.honours(control, "toolsListChanged")
    if can_change then
      can_change = make_change() and control:await(CHANGED) ~= nil and aborted:await(CHANGED) ~= nil
    end

    aborted:abort()

    local check = t:check("subscriptions:listen:server:survives-abort")
    check:succeeded(client:request("server/discover"), "a later request")
    local again = client:listen(FILTER)
    check:that(again:acknowledgment(), "a new subscription is acknowledged", again:describe())
    local answer = t:catalogue_has(3) and t.transport == "stdio" and aborted.request.response
    if answer then
      t:check("subscriptions:listen:server:silent-after-abort", answer)
        :that(false, "no response to the cancelled listen", answer:summary())
    end
    if can_change and not check.broken then
      local heard, seen_by_control = #aborted.notifications, #control.notifications
      if not make_change() then
        return
      end
      local told = t:wait(function()
        return control.notifications[seen_by_control + 1]
      end)
      check:that(told, "the other subscription is told of a change", "it is not")
      client:request("server/discover")
      t:check("subscriptions:listen:server:silent-after-abort")
        :equal(#aborted.notifications - heard, 0, "notifications after the cancellation:")
    end
  end,
}
