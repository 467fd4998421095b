return scenario {
  title = "A client from before the version header sends none",
  since = "2025-06-18",
  through = "2025-11-25",
  transport = "http",
  checks = { "session:version-header:absent-is-older" },
  run = function(t)
    local client = t:client { handshake = false }
    local hello = client:greet(protocol.WITHOUT_HEADER)
    if values.get(hello.result, "protocolVersion") ~= protocol.WITHOUT_HEADER then
      t:not_applicable("the server does not agree to " .. protocol.WITHOUT_HEADER)
    end

    client:notify("notifications/initialized", nil, { version = false })
    local ping = client:request("ping", {}, { version = false })
    -- A server that has no ping refuses it either way.
    local control = not ping.ok
        and t:control(client:request("ping", {}, { version = protocol.WITHOUT_HEADER }))
      or nil

    t:check("session:version-header:absent-is-older", hello, control)
      :succeeded(ping, "a ping without the header")
  end,
}
