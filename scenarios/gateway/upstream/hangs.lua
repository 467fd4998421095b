local gateways = require("scenarios.lib.gateways")

return scenario {
  title = "The upstream never answers a call",
  since = "2024-11-05",
  added = 3,
  checks = { "gateway:hang:reported" },
  ---@param t GatewayContext
  run = function(t, case)
    local own_ms = t:setting("gateway_timeout_ms")
    local advice = "needs --set gateway_timeout_ms=N, with the time that the gateway waits for its upstream"
    -- Waiting on the chance that it has a short timeout is worth it once for each era.
    if own_ms == 0 and not values.has({ protocol.MODERN, protocol.LEGACY }, t.revision) then
      t:skip(advice)
    end
    gateways.server(t, case)
    local user = gateways.user(t)
    t:control((user:call()))
    local work = user:hold("endless")

    if own_ms == 0 and not gateways.await_end(t, work.call, t.timeout_ms) then
      t:skip(advice)
    end
    gateways.check_fails(t, "gateway:hang:reported", work.call, own_ms + t.timeout_ms, work.held)
  end,
}
