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
    ["null-capabilities"] = { added = 2, wrong = { json.null, json.array(), "all" } },
  },
  official = { "server-stateless" },
  run = function(t, case)
    local wrong_of = case.wrong and probes.in_turn(t, case.wrong)
    probes.each(t, function(client, request)
      local meta = wrong_of and { [META.client_capabilities] = wrong_of() } or case.meta
      client:request(request.method, request.params, { meta = meta })
    end, t:client({ fresh = case.is_opening and t.transport == "stdio" or nil }))
  end,
}
