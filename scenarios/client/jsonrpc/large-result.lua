local builders = require("peers.server.builders")
local further = require("scenarios.lib.further")
local work = require("scenarios.lib.work")

return scenario {
  title = "A result is hundreds of kilobytes long, and so is the request for it",
  since = "2024-11-05",
  checks = { "jsonrpc:message:reads-large" },
  run = function(t)
    local server = t:server()
    local text = ("x"):rep(math.floor(t:setting("large_message_kib") * 1024)) .. "end"
    local sends_text = further.is_due(t)
    work.declare(server, "text")
    local connection, result = work.begin(t, server), builders.tool_result(text)
    server:on("tools/call", function(call)
      if call.http then
        call.http.stream = true
      end
      call:result(result)
    end)

    local called = work.call(connection, nil, { text = sends_text and text or nil })

    local call = server:received("tools/call")[1]
    if sends_text then
      local arrived = values.get(call, "params", "arguments", "text")
      t:check("jsonrpc:message:reads-large", call or called):that(
        arrived == text,
        "a large request arrives whole",
        call and values.show(arrived, 40) or "it never came"
      )
    end
    t:arrived(call)
    t:check("jsonrpc:message:reads-large"):received(called, result)
  end,
}
