local probes = require("scenarios.lib.probes")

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
    local control = t:control(client:request("server/discover"))

    for _, request in ipairs(REMOVED) do
      local call = client:request(request[1], request[2], { deliberate = true })
      t:check("lifecycle:era:no-removed-methods", control, call)
        :that(probes.is_refused(call), request[1] .. " is refused", call:describe())
    end
  end,
}
