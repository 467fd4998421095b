local negotiation = require("scenarios.lib.negotiation")

return scenario {
  title = "A modern server refuses every POST with status 400, which is no reason to try HTTP+SSE",
  transport = "http",
  needs = { "sse-fallback", "mode-auto" },
  checks = { "http-sse:fallback:not-on-modern-error" },
  run = function(t)
    negotiation.control(t)
    local server = t:server()
    local data = { supported = { "2099-01-01" }, requested = t.revision }
    server:on("*", rpc.error(protocol.UNSUPPORTED_VERSION, { data = data }))

    negotiation.first_use(t, server)

    local get = server:fetched("GET")[1]
    t:check("http-sse:fallback:not-on-modern-error", t:arrived(server:received()[1]), get)
      :that(not get, "no GET", "a GET")
  end,
}
