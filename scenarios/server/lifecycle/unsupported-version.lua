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
    local function check_refusal(refusal, control)
      local supported = values.get(refusal.error, "data", "supported")
      probes
        .refused(t:check("lifecycle:version:unsupported-32022", control), refusal, 400, protocol.UNSUPPORTED_VERSION)
        :value(values.has(supported, t.revision), "the version that it serves", "data.supported", supported)
        :value(
          not values.has(supported, case.version),
          "not the version that it refused",
          "data.supported",
          supported
        )
    end

    if case.opening then
      local client = t:client()
      local refusal = client:request("server/discover", {}, { version = case.version })
      check_refusal(refusal, t:control(client:request("server/discover")))
      return
    end
    probes.each(t, function(client, request, control)
      check_refusal(client:request(request.method, request.params, { version = case.version }), control)
    end)
  end,
}
