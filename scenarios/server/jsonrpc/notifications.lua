local probes = require("scenarios.lib.probes")
local traffic = require("scenarios.lib.traffic")

local NOTIFICATIONS = {
  { method = "notifications/cancelled", params = { requestId = "never-sent" } },
  { method = "notifications/cancelled", params = { requestId = json.array() } },
  { method = "notifications/mcpspar/unknown" },
  { method = "tools/list" },
}

return scenario {
  title = "Notifications are needless, ill-formed, unknown, or requests that lack an id",
  since = "2024-11-05",
  checks = { "http:notification:202-or-error-status", "jsonrpc:notification:no-reply" },
  run = function(t)
    local client = t:client()
    local control = t:control(probes.follow_up(client))

    for _, notification in ipairs(NOTIFICATIONS) do
      -- Without the envelope, a dual-era server could take it for the first word of a legacy client.
      local params = client:stamp(probes.simplest_method(client.revision), notification.params or {}, {})
      local message = { jsonrpc = "2.0", method = notification.method, params = params }
      local after = traffic.provoke(t, client, message, { deliberate = true })
      local call, reply = after.call, after.replies[1]
      t:control(after.follow_up)

      local is_http_refusal = reply and (call.status or 0) >= 400 and (reply.id or json.null) == json.null
      t:check("jsonrpc:notification:no-reply", control, call, reply)
        :that(
          not reply or is_http_refusal,
          "no response to " .. notification.method,
          reply and reply:summary()
        )
      if call.status == 202 then
        t:check("http:notification:202-or-error-status", call)
          :equal(call.channel.server.body or "", "", "the body")
      end
    end
  end,
}
