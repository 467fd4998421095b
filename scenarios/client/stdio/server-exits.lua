local automated = require("scenarios.lib.automated")
local work = require("scenarios.lib.work")

return scenario {
  title = "The server's process dies in the middle of a call",
  since = "2024-11-05",
  transport = "stdio",
  checks = { "jsonrpc:request:fails-when-lost", "stdio:restart:after-exit" },
  run = function(t)
    automated(t, "start the server again")
    local server = t:server()
    local connection = work.begin(t, server)
    server:once("tools/call", stdio.exit(70))

    local lost = work.call(connection)

    local fatal = t:arrived(server:received("tools/call")[1])
    t:check("jsonrpc:request:fails-when-lost", fatal, lost)
      :that(lost.ok or lost.error ~= nil, "an error for the caller, or a second attempt", lost:describe())
    if protocol.is_modern(t.revision) then
      t:check("stdio:restart:after-exit", fatal):succeeded(work.call(connection), "the next call")
    end
  end,
}
