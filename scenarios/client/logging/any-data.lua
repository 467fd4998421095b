local logs = require("harness.lua.mcp.logs")

local DATA = { "text", 0, false, json.null, json.array(), { nested = { 1.5 } }, "", "\u{1F426}\n" }

return scenario {
  title = "A call's result follows log messages of every level, with every kind of data",
  since = "2024-11-05",
  checks = { "logging:message:any-data-tolerated" },
  run = function(t)
    local server = t:server()
    server:on("tools/call", function(call)
      -- No driver names a level, without which a modern server sends no logs.
      call.deliberate = call.modern
      for i, level in ipairs(logs.LEVELS) do
        call:notify(logs.METHOD, { level = level, data = DATA[i], logger = i > 4 and "a/logger" or nil })
      end
      call:default()
    end)
    local connection = t.subject:connect(server)
    t:control(connection:request("tools/list"))

    local called = connection:request("tools/call", { name = "test_simple_text", arguments = {} })

    t:arrived(server:received("tools/call")[1])
    t:check("logging:message:any-data-tolerated"):succeeded(called)
  end,
}
