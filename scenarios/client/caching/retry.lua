local caches = require("scenarios.lib.caches")
local inputs = require("harness.lua.mcp.inputs")
local work = require("scenarios.lib.work")

return scenario {
  title = "A read that took a round of input stays fresh for long, and is made again",
  needs = { "input-auto" },
  checks = { "caching:key:retries-not-cached" },
  cases = {
    answers = { asking = { inputRequests = { confirm = inputs.CONFIRM } }, needs = { "elicitation" } },
    state = { asking = { requestState = "round-1" } },
  },
  circumstances = { except = { "used", "later-page", "retry" } },
  run = function(t, case)
    local server = t:server()
    server:on("resources/read", rpc.input_required(case.asking))
    server:on(function(call)
      return call.params.inputResponses or call.params.requestState
    end, work.with_members({ ttlMs = caches.LONG_MS }))
    caches.demand_driver(t)
    local connection = t.subject:connect(server, case.asking.inputRequests and {
      capabilities = { elicitation = {} },
      answers = { [inputs.ELICITATION] = inputs.ANSWERS[inputs.ELICITATION] },
    })
    local first = connection:request("resources/read", caches.READ)
    if not first.ok then
      t:skip("needs a client that gives input for resources/read")
    end

    caches.check_fetched(
      t:check("caching:key:retries-not-cached", first),
      server,
      connection,
      "resources/read",
      caches.READ
    )
  end,
}
