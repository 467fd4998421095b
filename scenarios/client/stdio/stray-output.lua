local work = require("scenarios.lib.work")

return scenario {
  title = "A careless server prints a log line and stray JSON to standard output",
  since = "2024-11-05",
  transport = "stdio",
  checks = { "stdio:framing:survives-garbage" },
  run = function(t)
    local server = t:server()
    local connection = work.begin(t, server)

    local called = work.call_answered_by(t, server, connection, function(call, text)
      local scalars = t:catalogue_has(3) and "null\n42\n" or ""
      call.stdio:write('Listening on stdio...\n\n{"level":"info"}\n' .. scalars .. text .. "\n")
    end)

    t:check("stdio:framing:survives-garbage"):received(called, work.AWKWARD_RESULT)
  end,
}
