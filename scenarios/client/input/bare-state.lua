local mrtr = require("scenarios.lib.mrtr")

return scenario {
  title = "The server asks for nothing but a retry with its state",
  needs = { "input-auto" },
  checks = { "mrtr:retry:follows-bare-state" },
  cases = {
    tool = { method = "tools/call" },
    prompt = { method = "prompts/get", requests = {} },
    resource = { method = "resources/read" },
  },
  run = function(t, case)
    local round = { requestState = "not yet", inputRequests = t:catalogue_has(3) and case.requests or nil }
    local server = t:server():once(case.method, mrtr.asks(round))

    local outcome = mrtr.connect(t, server):request(case.method, mrtr.PARAMS[case.method])

    local first, retry = table.unpack(server:received(case.method))
    t:check("mrtr:retry:follows-bare-state", t:arrived(first))
      :that(retry, "a retry", outcome:describe())
      :succeeded(outcome)
  end,
}
