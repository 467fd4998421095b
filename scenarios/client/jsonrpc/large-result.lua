local builders = require("peers.server.builders")
local work = require("scenarios.lib.work")

return scenario {
  title = "A result is hundreds of kilobytes long",
  since = "2024-11-05",
  checks = { "jsonrpc:message:reads-large" },
  run = function(t)
    local server = t:server()
    local connection = work.begin(t, server)
    local result = builders.tool_result(("x"):rep(math.floor(t:setting("large_message_kib") * 1024)) .. "end")
    server:on("tools/call", function(call)
      if call.http then
        call.http.stream = true
      end
      call:result(result)
    end)

    local called = work.call(connection)

    t:arrived(server:received("tools/call")[1])
    t:check("jsonrpc:message:reads-large"):received(called, result)
  end,
}
