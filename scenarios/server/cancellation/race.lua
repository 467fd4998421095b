local probes = require("scenarios.lib.probes")

---@param client Client
---@param request Harmless
---@return Call
local function cancel_at_once(client, request)
  local call = client:send(request.method, request.params)
  call:wait_for(function()
    return call.request
  end)
  call:abort()
  return call
end

---@param client Client
---@param _ Harmless
---@param answered Call
---@return Call
local function cancel_too_late(client, _, answered)
  return client:notify("notifications/cancelled", { requestId = answered.id })
end

return scenario {
  title = "Each kind of request is cancelled as soon as it is sent, or just as its response has gone out",
  since = "2024-11-05",
  checks = { "cancellation:notice:server-ends-listens-only", "cancellation:race:survived" },
  -- A server's own race may show in one run of the first case and not in the next.
  cases = { ["at-once"] = { cancel = cancel_at_once }, ["too-late"] = { cancel = cancel_too_late } },
  run = function(t, case)
    if case.cancel == cancel_too_late and t.transport == "http" and protocol.is_modern(t.revision) then
      t:not_applicable("a stream that has ended cannot be closed to cancel its request")
    end
    -- A new process has yet to choose its era when the first cancellation comes.
    local client = t:client { fresh = true }
    probes.use_rare_ids(client)
    probes.each(t, function(_, request, control)
      local call = case.cancel(client, request, control)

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
