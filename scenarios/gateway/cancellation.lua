local gateways = require("scenarios.lib.gateways")

return scenario {
  title = "The client cancels one of two calls, before anything has come of it and after progress",
  since = "2024-11-05",
  added = 3,
  cases = gateways.ERAS,
  checks = { "gateway:cancellation:relayed" },
  ---@param t GatewayContext
  run = function(t, case)
    gateways.server(t, case)
    local user = gateways.user(t)
    t:control((user:call()))

    for _, id in ipairs({ 7001, "after progress" }) do
      local work = user:hold("cancelled " .. id, { _meta = { progressToken = id } }, { id = id })
      local held = assert(work.held)
      -- A gateway may take one call at a time.
      local other = user:hold("beside " .. id, nil, nil, t:scaled(1000))
      if type(id) == "string" and held.meta.progressToken ~= nil then
        held:notify("notifications/progress", { progressToken = held.meta.progressToken, progress = 1 })
        user.client:await("notifications/progress", 1, t:scaled(500))
      end

      t:note("the client cancels its request")
      local cancelling = gateways.latest(t)
      work.call:abort()
      local sign = t:wait(function()
        return gateways.cancellation_of(held) or other.held and gateways.cancellation_of(other.held)
      end)

      local mistaken = other.held and gateways.cancellation_of(other.held) or nil
      t:check("gateway:cancellation:relayed", work.call, held, cancelling, mistaken and other.held, sign)
        :that(not mistaken, "only that request is cancelled upstream", "another one was")
        :that(sign, "the request is cancelled upstream", "it was left running")
      if mistaken or not sign then
        return
      end
      t:arrived(t.upstream:await(other.is_own)):result(gateways.DONE)
      t:check("gateway:cancellation:relayed", work.call, cancelling, other.held)
        :succeeded(other.call:wait(), "the call beside it")
    end
  end,
}
