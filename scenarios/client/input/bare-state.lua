local mrtr = require("scenarios.lib.mrtr")

return scenario {
  title = "The server asks for nothing but a retry with its state",
  needs = { "input-auto" },
  run = function(t)
    local server = t:server()
    local connection = mrtr.connect(t, server)

    for _, method in ipairs({ "tools/call", "prompts/get", "resources/read" }) do
      server:once(method, mrtr.asks({ requestState = "not yet" }))
      local outcome = connection:try(method, mrtr.PARAMS[method])
      local first, retry = table.unpack(server:received(method))
      if first then
        t:check("mrtr:retry:follows-bare-state", first)
          :that(retry, "a retry", outcome:describe())
          :succeeded(outcome)
      end
    end
  end,
}
