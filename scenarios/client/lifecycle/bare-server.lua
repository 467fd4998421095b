local work = require("scenarios.lib.work")

return scenario {
  title = "A legacy server declares only tools, so the client has nothing else to ask it for",
  through = "2025-11-25",
  run = function(t)
    local server = t:server { capabilities = { tools = {} } }

    local connection = work.begin(t, server)
    t:control(work.call(connection))
  end,
}
