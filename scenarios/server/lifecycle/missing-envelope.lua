local probes = require("scenarios.lib.probes")

return scenario {
  title = "A request lacks part of the envelope that the one before it had",
  added = 1,
  checks = { "lifecycle:envelope:missing-refused" },
  cases = {
    ["no-meta"] = { meta = false },
    ["no-version"] = { meta = { [META.protocol_version] = false } },
    ["no-capabilities"] = { meta = { [META.client_capabilities] = false } },
    ["null-capabilities"] = { added = 2, meta = { [META.client_capabilities] = json.null } },
  },
  official = { "server-stateless" },
  run = function(t, case)
    probes.each(t, function(client, request)
      client:request(request.method, request.params, { meta = case.meta })
    end)
  end,
}
