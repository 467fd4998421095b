local batches = require("scenarios.lib.batches")

local NOTIFICATION = "notifications/roots/list_changed"

return scenario {
  title = "A client sends a batch of requests with a notification, and one of notifications alone",
  since = "2025-03-26",
  through = "2025-03-26",
  checks = { "jsonrpc:batch:received" },
  run = function(t)
    local client = t:client { capabilities = { roots = { listChanged = true } } }
    local second = t:has("tools") and "tools/list" or "ping"
    t:control(client:request("ping"))
    t:control(client:request(second))

    local batch = batches.send(client, { "ping", NOTIFICATION, second })
    t:wait(function()
      return batches.answers(batch, "result")[2] or batches.answers(batch, "error")[1] or batch.ended
    end)

    local check = t:check("jsonrpc:batch:received", batch)
    for _, member in ipairs(values.get(batch.request, "batch") or {}) do
      if member.kind == "request" then
        local observed = member.response and member.response:summary() or batch:describe()
        check:that(member.response and member.response.result, "a result for " .. member:summary(), observed)
      end
    end
    if t.transport == "http" then
      check:status(batches.send(client, { NOTIFICATION, NOTIFICATION }):wait(), 202)
    end
  end,
}
