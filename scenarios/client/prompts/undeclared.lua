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
    t:control(connection:try("tools/call", { name = "test_simple_text", arguments = {} }))

    local methods = server:methods()
    ---@cast connection +HostConnection
    for _, method in ipairs(connection.hides_result and { "prompts/list", "prompts/get" } or {}) do
      methods[#methods + 1] = connection:all_sent(method)[1] and method or nil
    end
    t:check("prompts:capability:respected"):never(methods, "prompts/list"):never(methods, "prompts/get")
  end,
}
