local automated = require("scenarios.lib.automated")

return scenario {
  title = "A client does ordinary work with a server that declares no prompts",
  since = "2024-11-05",
  checks = { "prompts:capability:respected" },
  cases = { plain = {}, watching = { watch = true, needs = { "watch" } } },
  run = function(t, case)
    local server = t:server { capabilities = { tools = { listChanged = true } } }
    automated(t, "tell what the client does by itself from what a person asks for")
    local connection = t.subject:connect(server, { watch = case.watch })

    t:control(connection:request("tools/list"))
    t:control(connection:request("tools/call", { name = "test_simple_text", arguments = {} }))

    t:check("prompts:capability:respected")
      :never(server:methods(), "prompts/list")
      :never(server:methods(), "prompts/get")
  end,
}
