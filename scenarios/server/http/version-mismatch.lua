local probes = require("scenarios.lib.probes")

return scenario {
  title = "The version header and the version in _meta differ",
  transport = "http",
  official = { "server-stateless", "http-header-validation" },
  added = 1,
  checks = { "http:headers:version-mismatch-32020" },
  cases = {
    ["legacy-header"] = { header = protocol.LEGACY },
    ["future-header"] = { header = "2099-01-01" },
    -- A server that has legacy clients may take a request without the header for one of theirs.
    ["no-header"] = { header = false, needs = { "modern-only" } },
    ["two-headers"] = { added = 2, header = { protocol.MODERN, "2099-01-01" } },
    ["future-body"] = { body = "2099-01-01" },
  },
  run = function(t, case)
    probes.each(t, function(client, request)
      client:request(request.method, request.params, {
        headers = { ["MCP-Protocol-Version"] = case.header },
        meta = { [META.protocol_version] = case.body },
      })
    end)
  end,
}
