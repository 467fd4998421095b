local work = require("scenarios.lib.work")

local FILTER = { toolsListChanged = true }

return scenario {
  title = "A listen is refused, or completed with no acknowledgment",
  needs = { "listen" },
  checks = { "subscriptions:listen:client:reports-refusal" },
  cases = {
    ["no-such-method"] = { reply = rpc.error(protocol.METHOD_NOT_FOUND) },
    ["internal-error"] = { reply = rpc.error(-32603) },
    ["bare-400"] = { reply = http.status(400), transport = "http" },
    ["result-alone"] = { reply = rpc.deliberate(rpc.result({})), may_end = true },
  },
  run = function(t, case)
    local server = t:server()
    local connection = work.begin_listening(t, server)
    server:on("subscriptions/listen", case.reply)

    local subscription = connection:listen(FILTER)

    local check =
      t:check("subscriptions:listen:client:reports-refusal", t:arrived(server:await("subscriptions/listen")))
    if subscription.ok and case.may_end then
      check:equal(subscription:ending(), "graceful", "the ending")
    else
      check:failed(subscription)
    end
    check
      :succeeded(connection:request("prompts/list"), "a later request")
      :equal(#server:received("subscriptions/listen"), 1, "listen requests:")
  end,
}
