local probes = require("scenarios.lib.probes")

return scenario {
  title = "A request names a version that no server has, at once or after a good request",
  added = 1,
  checks = { "lifecycle:version:unsupported-32022" },
  cases = {
    opening = { version = "2099-01-01", opening = true },
    ["later/past"] = { version = "1900-01-01" },
    ["later/future"] = { version = "2099-01-01" },
    ["later/a-day-off"] = { version = "2026-07-29" },
    ["later/suffixed"] = { version = "2026-07-28-beta" },
  },
  run = function(t, case)
    if case.opening then
      local client = t:client()
      client:request("server/discover", {}, { version = case.version })
      t:control(client:request("server/discover"))
      return
    end
    probes.each(t, function(client, request)
      client:request(request.method, request.params, { version = case.version })
    end)
  end,
}
