local probes = require("scenarios.lib.probes")

return scenario {
  title = "A request lacks part of the envelope that the one before it had",
  added = 1,
  checks = { "lifecycle:envelope:missing-refused" },
  cases = {
    -- A process of both eras may settle on one by the first requests that it reads.
    ["no-meta"] = { meta = false, is_opening = true },
    ["no-version"] = { meta = { [META.protocol_version] = false } },
    ["no-capabilities"] = { meta = { [META.client_capabilities] = false } },
    ["null-capabilities"] = { added = 2, meta = { [META.client_capabilities] = json.null } },
  },
  official = { "server-stateless" },
  run = function(t, case)
    probes.each(t, function(client, request)
      client:request(request.method, request.params, { meta = case.meta })
    end, t:client({ fresh = case.is_opening and t.transport == "stdio" or nil }))
  end,
}
