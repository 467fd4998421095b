local Scripted = require("scenarios.lib.tasks.scripted")
local inputs = require("harness.lua.mcp.inputs")

return scenario {
  title = "A task asks for a sample, which the client has not declared",
  needs = { "tasks-extension", "tasks-input" },
  checks = { "tasks:input:same-trust" },
  run = function(t)
    if t.served and t:has("sampling") then
      t:skip("needs a driver, to leave sampling undeclared")
    end
    local task = Scripted.new(t, { steps = { Scripted.WORKING, Scripted.WORKING, Scripted.COMPLETED } })
    local server = task:server()
    server:once(
      "tasks/get",
      rpc.deliberate(function(call)
        call:result(
          values.merge(task:poll(), { status = "input_required", inputRequests = { sample = inputs.SAMPLE } })
        )
      end)
    )
    local connection = task:connect(server)

    task:settle(task:call(connection))
    t:control(connection:request("prompts/list"))

    local given = values.get(task:answers_to("sample")[1], "answer")
    t:check("tasks:input:same-trust", t:arrived(server:received("tasks/get")[1]))
      :value(not values.get(given, "content"), "no sample", "the answer", given)
  end,
}
