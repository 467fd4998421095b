return scenario {
  title = "A dual-era client probes the server, and then shakes hands with the same process",
  through = "2025-11-25",
  transport = "stdio",
  checks = { "lifecycle:era:survives-probe" },
  run = function(t)
    local client = t:client { revision = protocol.MODERN, fresh = true }
    local bend = { deliberate = true }

    -- A legacy server may never answer the probe, so the handshake does not wait for that.
    local probe = client:send("server/discover", {}, bend)
    client.revision = t.revision
    local hello = client:request("initialize", client:initialize_params(t.revision), bend)

    t:check("lifecycle:era:survives-probe", probe, hello)
      :that(hello.ok or hello.response and t:has("dual-era"), "initialize succeeds", hello:describe())
  end,
}
