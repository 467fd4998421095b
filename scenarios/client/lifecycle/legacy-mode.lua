return scenario {
  title = "A client in legacy mode shakes hands, though the server is modern too",
  through = "2025-11-25",
  needs = { "mode-legacy" },
  added = 1,
  checks = { "lifecycle:mode:legacy-never-probes" },
  run = function(t)
    local server = t:server { era = "dual" }

    local listed = t.subject:connect(server, { mode = "legacy" }):request("tools/list")
    t:arrived(server:received()[1])
    server:await("notifications/initialized")

    t:check("lifecycle:mode:legacy-never-probes")
      :starts_with(server:methods(), { "initialize" })
      :never(server:methods(), "server/discover")
      :in_order(server:methods(), { "initialize", "notifications/initialized" })
      :succeeded(listed)
  end,
}
