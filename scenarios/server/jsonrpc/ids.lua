local ids = require("scenarios.lib.ids")
local probes = require("scenarios.lib.probes")

return scenario {
  title = "Requests have ids of each type: zero, negative, empty and long",
  since = "2024-11-05",
  checks = { "jsonrpc:response:echoes-id" },
  run = function(t)
    local client = t:client()
    local control = t:control(probes.follow_up(client))

    for _, id in ipairs(ids.AWKWARD) do
      local call = probes.follow_up(client, { id = id })
      t:check("jsonrpc:response:echoes-id", control)
        :succeeded(call, "a request with id " .. values.show(id, 40))
      if not call.response then
        return
      end
    end
  end,
}
