local probes = require("scenarios.lib.probes")

return scenario {
  title = "A request is hundreds of kilobytes long",
  since = "2024-11-05",
  checks = { "jsonrpc:message:reads-large" },
  run = function(t)
    local client = t:client()
    local control = t:control(probes.follow_up(client))
    local padding = ("x"):rep(math.floor(t:setting("large_message_kib") * 1024))

    local call = probes.follow_up(client, { meta = { ["com.example/padding"] = padding } })

    t:check("jsonrpc:message:reads-large", control, call)
      :that(call.ok or call.status == 413, "a result, or HTTP 413", call:describe())
  end,
}
