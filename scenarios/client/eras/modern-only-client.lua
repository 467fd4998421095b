return scenario {
  title = "A client that is pinned to a modern revision meets a legacy server, which would serve it unawares",
  needs = { "mode-pin" },
  checks = { "lifecycle:era:modern-only-probes", "lifecycle:mode:pin-never-handshakes" },
  run = function(t)
    local server = t:server { era = "legacy" }
    if t.transport == "stdio" then
      server:on("tools/list", rpc.exactly { tools = json.array() })
    end

    local listed = t.subject:connect(server, { mode = t.revision }):request("tools/list")

    t:arrived(server:received()[1])
    t:check("lifecycle:era:modern-only-probes")
      :starts_with(server:methods(), { "server/discover" })
      :never(server:methods(), "tools/list")
    local pinned = t:check("lifecycle:mode:pin-never-handshakes"):never(server:methods(), "initialize")
    -- A client that did not probe was served, and has been told so above.
    if t.transport == "http" or not server:received("tools/list")[1] then
      pinned:failed(listed)
    end
  end,
}
