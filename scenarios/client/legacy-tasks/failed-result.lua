local Scripted = require("scenarios.lib.tasks.scripted")
local builders = require("peers.server.builders")

local TOOL_ERROR =
  values.merge(builders.tool_result('{"retry": 30}'), { isError = true, structuredContent = { retry = 30 } })

return scenario {
  title = "A task fails, and tasks/result holds the details",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  checks = { "legacy-tasks:result:fetched-after-failure" },
  cases = {
    ["tool-error"] = { result = TOOL_ERROR },
    ["json-rpc-error"] = { error = { code = 4290, message = "over quota" } },
  },
  run = function(t, ending)
    local task = Scripted.new(t, { steps = { Scripted.WORKING, { status = "failed" } }, ending = ending })
    local server = task:server()

    local outcome = task:settle(task:call(task:connect(server)))

    local check = t:check("legacy-tasks:result:fetched-after-failure", outcome):that(
      t.by_hand and server:await("tasks/result") or server:received("tasks/result")[1],
      "tasks/result",
      "only polls"
    )
    if ending.error then
      check:refused(outcome, ending.error.code)
    else
      check:received(outcome, ending.result)
    end
  end,
}
