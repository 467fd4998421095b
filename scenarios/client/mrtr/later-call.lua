local mrtr = require("scenarios.lib.mrtr")

return scenario {
  title = "A call that needed input is followed by one that needs none",
  needs = { "input-auto", "elicitation" },
  official = { "sep-2322-client-request-state" },
  checks = { "mrtr:retry:no-leak" },
  run = function(t)
    local server = t:server()
    server:once("tools/call", mrtr.asks({ inputRequests = mrtr.ASK, requestState = "first" }))
    local connection = mrtr.connect(t, server)
    connection:request("tools/call", mrtr.PARAMS["tools/call"])
    local attempts = #server:received("tools/call")

    connection:request("tools/call", mrtr.PARAMS["tools/call"])

    t:arrived(server:received("tools/call")[attempts + 1])
  end,
}
