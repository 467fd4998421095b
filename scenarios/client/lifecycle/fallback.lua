local negotiation = require("scenarios.lib.negotiation")

local FALLBACK = { "server/discover", "initialize", "notifications/initialized" }

return scenario {
  title = "A legacy server refuses discovery, so the client falls back to the handshake",
  needs = { "dual-era" },
  added = 1,
  checks = { "lifecycle:discover:fallback-exact-order", "lifecycle:discover:fallback-method-not-found" },
  cases = {
    ["method-not-found"] = { reply = rpc.error(-32601) },
    ["invalid-request"] = { reply = rpc.error(-32600, { status = 400 }) },
    ["invalid-params"] = { reply = rpc.error(-32602) },
    ["own-code"] = {
      added = 2,
      reply = rpc.error(-32000, { status = 400, id = json.null }),
      transport = "http",
    },
    ["bare-400"] = { reply = http.status(400), transport = "http" },
    ["bare-404"] = { reply = http.status(404), transport = "http" },
    ["bare-405"] = { reply = http.status(405), transport = "http" },
    ["error-page"] = {
      added = 3,
      reply = http.status(
        400,
        { headers = { ["Content-Type"] = "text/html" }, body = "<h1>Bad Request</h1>" }
      ),
      transport = "http",
    },
    silence = { reply = rpc.silence(), transport = "stdio", needs = { "probe-timeout" } },
  },
  run = function(t, case)
    local server = t:server { era = "legacy" }
    server:on(negotiation.modern, case.reply)

    local listed = negotiation.first_use(t, server, case.needs and t.timeout_ms // 5)

    local probe = negotiation.probe(t, server)
    t:check("lifecycle:discover:fallback-method-not-found")
      :in_order(server:methods(), { probe.method, "initialize", "notifications/initialized" })
      :succeeded(listed)
    local opening = values.filter(server:methods(), function(method)
      return values.has(FALLBACK, method)
    end)
    t:check("lifecycle:discover:fallback-exact-order"):starts_with(opening, FALLBACK)
  end,
}
