local watching = require("scenarios.lib.watching")

return scenario {
  title = "The host connects anew while it listens, or while it waits to listen again",
  needs = { "watch", "reconnect" },
  checks = { "recovery:reconnect:one-subscription" },
  cases = values.merge(watching.ENDINGS, { listening = {} }),
  run = function(t, case)
    local watch, quiet_ms = watching.begin(t), watching.quiet_ms(t)
    if case.ending then
      quiet_ms = watch:rehearse(case.ending)
      watch:interrupt(case.ending)
    end
    local before = #watch:listens()

    t:control(watch:reconnect())
    watch.server:await("subscriptions/listen", before + 1)
    t:pause(quiet_ms)

    -- The wait may have run out before the reconnect began, and then the old connection listened once more.
    local listens, most = watch:listens(), case.ending and 2 or 1
    t:check("recovery:reconnect:one-subscription", table.unpack(listens))
      :value(
        #listens > before and #listens - before <= most,
        "one new listen request",
        "new ones:",
        #listens - before
      )
      :equal(#watch:open_listens(), 1, "open subscriptions:")
      :that(watch:latest():is_open(), "the new subscription is the open one", "an old one is")
  end,
}
