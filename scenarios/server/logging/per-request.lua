local logging = require("scenarios.lib.logging")
local logs = require("harness.lua.mcp.logs")
local probes = require("scenarios.lib.probes")

return scenario {
  title = "A request without a log level follows one with a level, beside a subscription that has one",
  checks = { "logging:message:on-own-stream", "logging:message:only-when-asked" },
  run = function(t)
    local tool, client = logging.tool(t), t:client()
    t:control(probes.follow_up(client))
    client
      :send(
        "subscriptions/listen",
        logging.at_level({ notifications = { toolsListChanged = true } }, "debug")
      )
      :await()

    local wanted, control = logging.call(t, client, tool, "debug")
    t:control(control)
    if not wanted[1] then
      t:skip(("needs %s to log"):format(tool))
    end
    local unwanted, call = logging.call(t, client, tool, nil)
    t:control(call)

    t:check("logging:message:only-when-asked", call, unwanted[1])
      :that(not unwanted[1], "no " .. logs.METHOD, "one")
  end,
}
