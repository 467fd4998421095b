local work = require("scenarios.lib.work")

local NOTIFICATIONS = {
  { method = "notifications/mcpspar/unknown" },
  { method = "notifications/cancelled", params = { requestId = "never-sent" } },
  { method = "notifications/progress", params = { progressToken = json.array() } },
  { method = "ping" },
}
local REQUESTS = {
  { id = "bait-1", method = "ping" },
  { id = "bait-2", method = "roots/list" },
  { id = "bait-3", method = "mcpspar/no-such-method" },
}

return scenario {
  title = "A server sends what must draw no response: odd notifications, and in 2026-07-28 requests",
  since = "2024-11-05",
  checks = { "jsonrpc:direction:no-client-responses", "jsonrpc:notification:no-reply" },
  run = function(t)
    local server = t:server()
    local responses = work.responses_to(server)
    local baits = { NOTIFICATIONS, protocol.is_modern(t.revision) and REQUESTS or nil }
    server:once("tools/call", function(call)
      call.deliberate = true
      for _, messages in ipairs(baits) do
        for _, message in ipairs(messages) do
          call:send(values.merge(message, { jsonrpc = "2.0" }))
        end
      end
      call:default()
    end)
    local connection = work.begin(t, server)

    -- The client may well fail the call. A further round trip gives its responses time to arrive.
    work.call(connection)
    t:arrived(server:received("tools/call")[1])
    connection:try("tools/call", { name = "test_simple_text", arguments = {} })

    local unasked = values.filter(responses, function(response)
      return not response.request
    end)[1]
    t:check("jsonrpc:notification:no-reply", unasked)
      :that(not unasked, "no response", unasked and unasked:summary())
    t:check("jsonrpc:direction:no-client-responses", responses[1])
      :that(not responses[1], "no response", responses[1] and responses[1]:summary())
  end,
}
