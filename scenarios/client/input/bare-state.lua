local mrtr = require("scenarios.lib.mrtr")

return scenario {
  title = "The server asks for nothing but a retry with its state",
  needs = { "input-auto" },
  checks = { "mrtr:retry:follows-bare-state" },
  cases = {
    tool = { method = "tools/call" },
    prompt = { method = "prompts/get" },
    resource = { method = "resources/read" },
  },
  run = function(t, case)
    local server = t:server():once(case.method, mrtr.asks({ requestState = "not yet" }))

    local outcome = mrtr.connect(t, server):request(case.method, mrtr.PARAMS[case.method])

    local first, retry = table.unpack(server:received(case.method))
    t:check("mrtr:retry:follows-bare-state", t:arrived(first))
      :that(retry, "a retry", outcome:describe())
      :succeeded(outcome)
  end,
}
