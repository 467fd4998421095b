local Scripted = require("scenarios.lib.tasks.scripted")

local REQUESTS = {
  ["prompts/get"] = { name = "test_simple_prompt" },
  ["resources/read"] = { uri = "test://static-text" },
  ["prompts/list"] = {},
}

return scenario {
  title = "Requests other than tools/call are answered with a task handle",
  needs = { "tasks-extension" },
  checks = { "tasks:handle:misplaced-is-invalid" },
  run = function(t)
    local task = Scripted.new(t, { steps = { Scripted.COMPLETED } })
    local server = task:server()
    local connection = task:connect(server)

    for _, method in ipairs(values.keys(REQUESTS)) do
      local control = connection:try(method, REQUESTS[method])
      local usual = values.get(server:received(method)[1], "message", "response", "result")
      if control.ok and usual then
        -- With the usual members beside it, only its resultType is wrong.
        server:on(method, rpc.deliberate(rpc.result(values.merge(usual, task:handle()))))
        local before = #server:received(method)
        local outcome = connection:request(method, REQUESTS[method])
        if #server:received(method) > before then
          t:check("tasks:handle:misplaced-is-invalid", control):failed(outcome)
        end
      end
    end
  end,
}
