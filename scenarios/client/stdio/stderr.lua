local further = require("scenarios.lib.further")
local work = require("scenarios.lib.work")

-- More than a pipe holds, so that a client which neither reads nor passes it on blocks the server.
-- Node.js gives a child a socket instead, and buffers more itself.
local LINE, PIPE_LINES, SOCKET_LINES = "debug: " .. ("x"):rep(1016) .. "\n", 80, 400
local ALARM = "Traceback (most recent call last):\nFATAL error: nothing is wrong\n"

return scenario {
  title = "The server writes alarming words, and a great many, to standard error",
  since = "2025-11-25",
  transport = "stdio",
  checks = { "stdio:stderr:not-an-error" },
  run = function(t)
    local server = t:server()
    local connection = work.begin(t, server)

    for _, noise in ipairs({ ALARM, LINE:rep(further.is_due(t) and SOCKET_LINES or PIPE_LINES) }) do
      local called = work.call_answered_by(t, server, connection, function(call, text)
        -- A server may log its traffic, and so write there what looks like a response.
        local logged = { jsonrpc = "2.0", id = call.id, error = { code = 1, message = "only a log" } }
        call.stdio:stderr(noise .. (t:catalogue_has(3) and json.encode(logged) .. "\n" or ""))
        t:pause(5)
        call.stdio:write(text .. "\n")
      end)
      t:check("stdio:stderr:not-an-error"):received(called, work.AWKWARD_RESULT)
      if not called.ok then
        return
      end
    end
  end,
}
