local Scripted = require("scenarios.lib.tasks.scripted")

local CURSORS = { "a+b/c==", "007", ' {"page": 2} ', "é%20" }

return scenario {
  title = "The client follows tasks/list through cursors that invite tampering",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  checks = { "legacy-tasks:list:opaque-cursor" },
  run = function(t)
    local task = Scripted.new(t, { steps = {} })
    local server = task:server()
    for _, cursor in ipairs(CURSORS) do
      server:once("tasks/list", { tasks = json.array(), nextCursor = cursor })
    end
    server:on("tasks/list", { tasks = { task:state() } })
    local connection = task:connect(server)

    local page = t:control(connection:request("tasks/list"))
    for i, cursor in ipairs(CURSORS) do
      if not server:received("tasks/list")[i + 1] then
        page = t:control(
          connection:request("tasks/list", { cursor = t.served and cursor or page.result.nextCursor })
        )
      end
      t:arrived(server:await("tasks/list", i + 1))
    end
  end,
}
