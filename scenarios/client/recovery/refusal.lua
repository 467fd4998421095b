local watching = require("scenarios.lib.watching")

local NO_SUCH_METHOD = rpc.error(protocol.METHOD_NOT_FOUND)

return scenario {
  title = "The server will never serve a listen",
  needs = { "watch" },
  checks = { "recovery:refusal:does-not-spin" },
  cases = {
    ["from-the-start"] = {},
    ["legacy-server"] = { era = "legacy", needs = { "dual-era" } },
    ["after-graceful"] = watching.ENDINGS.graceful,
    ["after-lost"] = watching.ENDINGS.lost,
  },
  run = function(t, case)
    local watch = case.ending and watching.begin(t)
      or watching.connect(t, t:server({ era = case.era }):on("subscriptions/listen", NO_SUCH_METHOD))
    local server, served = watch.server, case.ending and #watch:listens() or 0
    server:on("subscriptions/listen", NO_SUCH_METHOD)
    if case.era then
      t:arrived(server:received()[1])
      t:control(watch.connection)
    elseif not case.ending then
      t:arrived(server:await("subscriptions/listen"))
    end

    t:pause(case.ending and watch:rehearse(case.ending) or watching.quiet_ms(t))

    local most = t:setting("recovery_most_attempts")
    local attempts = math.max(#watch:listens() - served, #server:received("initialize"))
    if attempts <= most then
      watch:demand_running()
    end
    t:check("recovery:refusal:does-not-spin")
      :value(attempts <= most, ("at most %d attempts"):format(most), "attempts:", attempts)
  end,
}
