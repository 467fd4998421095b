return scenario {
  title = "The server agrees to whichever version the client asks for",
  through = "2025-11-25",
  checks = { "lifecycle:version:offers-own" },
  run = function(t)
    local server = t:server()
    server:on("initialize", function(call)
      local asked = call.params.protocolVersion
      server.legacy_versions =
        { type(asked) == "string" and not protocol.is_later(asked, protocol.LEGACY) and asked or t.revision }
      call:default()
    end)

    local listed = t.subject:connect(server):request("tools/list")

    t:check("lifecycle:version:offers-own", t:arrived(server:received("initialize")[1])):succeeded(listed)
  end,
}
