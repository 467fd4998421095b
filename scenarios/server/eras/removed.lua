local REMOVED = {
  { "ping", {} },
  { "logging/setLevel", { level = "info" } },
  { "resources/unsubscribe", { uri = "mcpspar://nothing" } },
  { "tasks/list", {} },
}

return scenario {
  title = "A modern client asks for what the revision removed",
  checks = { "lifecycle:era:no-removed-methods" },
  run = function(t)
    local client = t:client()
    t:control(client:request("server/discover"))

    for _, request in ipairs(REMOVED) do
      client:request(request[1], request[2], { deliberate = true })
    end
  end,
}
