local probes = require("scenarios.lib.probes")

return scenario {
  title = "Each kind of request is cancelled as soon as it is sent",
  since = "2024-11-05",
  run = function(t)
    -- A new process has yet to choose its era when the first cancellation comes.
    local client = t:client { fresh = true }
    probes.each(t, function(_, request)
      local call = client:send(request.method, request.params)
      call:wait_for(function()
        return call.request
      end)
      call:abort()

      local after = client:request(request.method, request.params)
      t:check("cancellation:race:survived", call):succeeded(after, "the same request again")
      if not after.ok then
        t:skip("the server did not survive a cancellation")
      end
    end, client)

    local notice = values.filter(client.notifications, function(notification)
      return notification.method == "notifications/cancelled"
    end)[1]
    t:check("cancellation:notice:server-ends-listens-only", notice)
      :that(not notice, "no notifications/cancelled", "one")
  end,
}
