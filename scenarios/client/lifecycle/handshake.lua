return scenario {
  title = "A client completes the handshake with a legacy server, and uses it",
  through = "2025-11-25",
  official = { "initialize" },
  added = 1,
  checks = {
    "lifecycle:handshake:client-waits",
    "lifecycle:handshake:initialize-shape",
    "lifecycle:handshake:sends-initialized",
    "lifecycle:version:offers-latest",
  },
  run = function(t)
    local server = t:server()
    -- A client that does not wait for the answer shows that in the meantime.
    server:on("initialize", function(call)
      t:pause(t:scaled(10))
      call:default()
    end)

    t:control(t.subject:connect(server):request("tools/list"))
    server:await("notifications/initialized")

    t:check("lifecycle:handshake:sends-initialized")
      :in_order(server:methods(), { "initialize", "notifications/initialized" })
    local hello = server:received("initialize")[1]
    local asked = values.get(hello, "params", "protocolVersion")
    if type(asked) == "string" then
      t:check("lifecycle:version:offers-latest", hello)
        :value(
          asked >= t.revision,
          t.revision .. " or newer, since it accepts that",
          "protocolVersion",
          asked
        )
    end
  end,
}
