local watching = require("scenarios.lib.watching")

local OUTAGES = 3

---Plays one outage, in which both lists change.
---@param t Context
---@param watch Watched
---@param ending Reply
---@param number integer
---@param refetched Check
---@return number? waited_ms nil if the host did not listen again
local function play_outage(t, watch, ending, number, refetched)
  local server = watch.server
  local function is_listing(call)
    return values.has(watch:lists(), call.method:match("^(%l+)/list$"))
  end
  local listed, within_ms = #server:received(is_listing), watching.within_ms(t) * 2 ^ (number - 1)
  server:once("subscriptions/listen", function() end)

  local listen, waited_ms = watch:outage(ending, within_ms)
  t:check("recovery:listen:resumes"):that(listen, ("a new listen within %g ms"):format(within_ms), "none")
  if not listen then
    return nil
  end
  -- The first outage may cross with the fetches that follow connecting.
  if number > 1 then
    t:pause(t:scaled(t:setting("recovery_hold_ms")))
    local early = server:received(is_listing)[listed + 1]
    t:check("recovery:catalogue:after-acknowledgment", listen, early)
      :that(not early, "no listing before the acknowledgment", early and early.method)
  end
  local names = watch:change()
  listen:default()
  if refetched.broken then
    watch:round_trip("resources/list", watching.quiet_ms(t))
  else
    watch:learns(refetched:cite(listen), names)
  end
  return waited_ms
end

return scenario {
  title = "The subscription ends three times, and each time the lists change meanwhile",
  needs = { "watch" },
  checks = {
    "recovery:catalogue:after-acknowledgment",
    "recovery:catalogue:refetched",
    "recovery:listen:backs-off",
    "recovery:listen:one-for-both",
    "recovery:listen:resumes",
  },
  cases = watching.ENDINGS,
  run = function(t, case)
    local watch, waits = watching.begin(t), {}
    local refetched = t:check("recovery:catalogue:refetched")
    for number = 1, OUTAGES do
      waits[number] = play_outage(t, watch, case.ending, number, refetched)
      if not waits[number] then
        return
      end
    end

    table.sort(waits)
    local least_ms = t:setting("recovery_back_off_ms")
    t:check("recovery:listen:backs-off", table.unpack(watch:listens())):that(
      waits[2] >= least_ms,
      ("waits of %g ms or more"):format(least_ms),
      ("%.0f, %.0f and %.0f ms"):format(table.unpack(waits))
    )
    t:check("recovery:listen:one-for-both", table.unpack(watch:listens()))
      :equal(#watch:open_listens(), 1, "open subscriptions:")
  end,
}
