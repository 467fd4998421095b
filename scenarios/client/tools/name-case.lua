local builders = require("peers.server.builders")

local NAMES = { "getUser", "getuser" }

return scenario {
  title = "Two tools have names that differ only in case, and different output schemas",
  since = "2025-11-25",
  checks = { "tools:name:case-sensitive" },
  run = function(t)
    local server, results = t:server(), {}
    for _, name in ipairs(NAMES) do
      local structured = { [name] = true }
      results[name] =
        values.merge(builders.tool_result(json.encode(structured)), { structuredContent = structured })
      local listed =
        { inputSchema = { type = "object" }, outputSchema = { type = "object", required = { name } } }
      server.tools[name] = builders.tool(builders.always(results[name]), listed)
    end

    local connection = t:control(t.subject:connect(server))
    t:control(connection:request("tools/list"))
    for _, name in ipairs(NAMES) do
      local call = connection:request("tools/call", { name = name, arguments = {} })
      local arrived = server:received(function(received)
        return received.method == "tools/call" and received.params.name == name
      end)
      t:arrived(server:received("tools/call")[1])
      t:check("tools:name:case-sensitive", call)
        :that(arrived[1], "a call of " .. name, "none")
        :received(call, results[name])
    end
  end,
}
