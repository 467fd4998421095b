local work = require("scenarios.lib.work")

local PATIENCE_MS = 300

-- A client need not come back. If it does, the rules judge that GET like the first.
return scenario {
  title = "The server closes the standalone stream, and the client may open it again",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  added = 3,
  circumstances = false,
  checks = { "session:id:sent-back", "session:version-header:sent" },
  run = function(t)
    local server = t:server()
    server:once("GET", function(get)
      get.http:write("retry: 10\n\n")
      get.http:finish()
    end)

    t:control(work.call((work.begin(t, server))))

    if server:fetched("GET")[1] then
      t:wait(function()
        return server:fetched("GET")[2]
      end, t:scaled(PATIENCE_MS))
    end
  end,
}
