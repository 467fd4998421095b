return scenario {
  title = "A legacy client shakes hands, lists what there is, and asks for what there is not",
  through = "2025-11-25",
  official = { "server-initialize" },
  added = 1,
  checks = { "lifecycle:handshake:result-shape", "lifecycle:handshake:server-waits" },
  run = function(t)
    local capabilities = { roots = { listChanged = true }, sampling = {} }
    local client = t:client { handshake = false, capabilities = capabilities }
    local hello = client:greet()
    t:check("lifecycle:handshake:result-shape"):succeeded(hello, "initialize")
    t:control(hello)
    -- A server that is eager to ask for something has a way to, and a round trip in which to do it.
    client:open_stream()
    client:request("ping", {}, { deliberate = not t:catalogue_has(3) })
    client:notify("notifications/initialized")

    client:request("ping", {}, { id = "text-id" })
    for _, kind in ipairs({ "tools", "prompts", "resources" }) do
      if t.capabilities[kind] then
        client:request(kind .. "/list")
      end
    end
    client:request("mcpspar/no-such-method")
    client:close()
  end,
}
