local watching = require("scenarios.lib.watching")

return scenario {
  title = "Both lists change while the host listens",
  needs = { "watch" },
  checks = { "recovery:listen:one-for-both" },
  run = function(t)
    local watch = watching.begin(t)
    local listen, wanted = watch:latest(), {}
    for _, list in ipairs(watch:lists()) do
      wanted[list .. "ListChanged"] = true
    end
    local check = t:check("recovery:listen:one-for-both", table.unpack(watch:listens())):value(
      values.covers(listen.honoured, wanted),
      "each list that the host watches",
      "the filter",
      listen.params.notifications
    )

    -- The first change may be found by the fetches that follow connecting.
    for _ = 1, 2 do
      local names = watch:change()
      for _, list in ipairs(watch:lists()) do
        watch.server:publish(("notifications/%s/list_changed"):format(list))
      end
      watch:learns(check, names)
    end

    check:equal(#watch:listens(), 1, "listen requests:")
  end,
}
