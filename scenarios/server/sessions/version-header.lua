local probes = require("scenarios.lib.probes")

return scenario {
  title = "A legacy request has a version header that no server knows",
  since = "2025-06-18",
  through = "2025-11-25",
  transport = "http",
  checks = { "session:version-header:invalid-400" },
  run = function(t)
    local client = t:client()
    probes.each(t, function(_, request)
      for _, version in ipairs({ "not-a-version", "1999-01-01", t.revision .. "-beta" }) do
        client:request(request.method, request.params, { version = version })
      end
    end, client)

    local bent = client:get({ version = "1999-01-01" })
    local was_opened = bent:is_streaming()
    bent:disconnect()
    -- A server may refuse a second stream. One that has none may take the GET for an HTTP+SSE client's.
    if bent.status ~= 405 and (client:open_stream() or was_opened and client.stream.status ~= 405) then
      t:check("session:version-header:invalid-400"):status(bent, 400)
    end
  end,
}
