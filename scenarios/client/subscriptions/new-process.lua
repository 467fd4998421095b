local watching = require("scenarios.lib.watching")

return scenario {
  title = "A client that is listening connects anew, to a process that knows nothing of that",
  transport = "stdio",
  needs = { "watch", "reconnect" },
  checks = { "subscriptions:listen:client:listens-after-reconnect" },
  run = function(t)
    local watch = watching.begin(t)
    local old = watch:latest()

    t:control(watch:reconnect())

    local listen = watch.server:await(function(call)
      return call.method == "subscriptions/listen" and call.stdio ~= old.stdio
    end)
    t:check("subscriptions:listen:client:listens-after-reconnect", old)
      :that(listen, "a new listen request", "none")
  end,
}
