local batches = require("scenarios.lib.batches")

return scenario {
  title = "A client sends a batch in a revision that has none",
  since = "2025-06-18",
  checks = { "jsonrpc:batch:refused-since-removed" },
  run = function(t)
    local method = protocol.is_modern(t.revision) and "server/discover" or "ping"
    local client = t:client()
    local control = t:control(client:request(method))

    local batch = batches.send(client, { method, method })
    if t.transport == "http" then
      batch:wait()
    else
      client:request(method)
    end

    t:check("jsonrpc:batch:refused-since-removed", control, batch)
      :that(not batches.answers(batch, "result")[1], "no result", "a result")
  end,
}
