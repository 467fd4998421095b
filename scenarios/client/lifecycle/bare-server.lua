return scenario {
  title = "A legacy server declares only tools, so the client has nothing else to ask it for",
  through = "2025-11-25",
  run = function(t)
    local server = t:server { capabilities = { tools = {} } }

    local connection = t.subject:connect(server)
    t:control(connection:request("tools/list"))
    t:control(connection:request("tools/call", { name = "test_simple_text", arguments = {} }))
  end,
}
