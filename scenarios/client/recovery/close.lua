local driven = require("scenarios.lib.driven")
local watching = require("scenarios.lib.watching")

-- What was sent just before the close may be read just after it.
local IN_FLIGHT_MS = 20

return scenario {
  title = "The host is closed while it listens, or while it waits to listen again",
  needs = { "watch" },
  checks = { "recovery:close:leaves-nothing" },
  cases = values.merge(watching.ENDINGS, { listening = {} }),
  run = function(t, case)
    driven(t, "close the client and keep its process running")
    local watch, quiet_ms = watching.begin(t), watching.quiet_ms(t)
    if case.ending then
      quiet_ms = watch:rehearse(case.ending)
      watch:interrupt(case.ending)
    end

    t:control(watch.connection:close())
    t:pause(IN_FLIGHT_MS)
    local sent = #watch.server:received("*")
    t:pause(quiet_ms)

    local late = watch.server:received("*")[sent + 1]
    local check = t:check("recovery:close:leaves-nothing", late)
      :that(not late, "no request after the close", late and late.method)
    local is_closed = check.broken or t:wait(function()
      return not watch:open_listens()[1]
    end)
    check:cite(watch:latest()):that(is_closed, "no subscription stays open", "one does")
  end,
}
