local gateways = require("scenarios.lib.gateways")

local PROGRESS = "notifications/progress"

---@param t GatewayContext
---@param user GatewayUser
---@param token string|integer
---@return boolean is_on_time
local function report_and_answer(t, user, token)
  local work = user:hold("with token " .. token, { _meta = { progressToken = token } })
  local call = work.call
  local held = assert(work.held)
  local own_token = held.meta.progressToken
  t:check("gateway:progress:relayed", call, held)
    :that(own_token ~= nil, "a progressToken in the request upstream", "it has none")
  local before, report, sent, is_on_time = #user.client.notifications, {}, nil, own_token ~= nil
  local has_words = protocol.is_between(gateways.older_revision(t, held), "2025-03-26")
  local function told()
    return values.filter({ table.unpack(user.client.notifications, before + 1) }, function(notification)
      return notification.method == PROGRESS and notification.params.progress == report.progress
    end)[1]
  end
  -- The upstream goes on only when the client has had each report.
  for step = 1, 2 do
    if is_on_time then
      report =
        { progressToken = token, progress = step, total = 3, message = has_words and "step " .. step or nil }
      sent = gateways.sent(t, function()
        held:notify(PROGRESS, values.merge(report, { progressToken = own_token }))
      end)
      is_on_time = t:wait(told) ~= nil
    end
  end
  held:result(gateways.DONE)
  call:wait()
  if sent then
    local arrived = told()
    local check = t:check("gateway:progress:relayed", call, held, sent, arrived)
      :that(arrived, "the progress at the client", "it never came")
    gateways.check_arrival(check, "client", arrived and arrived.params, report, "params")
    if arrived then
      t:check("gateway:stream:not-buffered", call, held, sent, arrived)
        :that(is_on_time, "the progress while the call is under way", "it came only with the response")
    end
  end
  if call.ok and call.channel.server.media_type == "text/event-stream" then
    local has_ended = t:wait(function()
      return call.ended
    end)
    t:check("gateway:stream:end-relayed", call, held)
      :that(has_ended, "the end of the stream after the response", "it stayed open")
    return is_on_time and has_ended ~= nil
  end
  return is_on_time
end

return scenario {
  title = "The upstream reports progress, and answers only when the client has had it",
  since = "2024-11-05",
  added = 3,
  cases = gateways.ERAS,
  checks = { "gateway:progress:relayed", "gateway:stream:end-relayed", "gateway:stream:not-buffered" },
  ---@param t GatewayContext
  run = function(t, case)
    gateways.server(t, case)
    local user = gateways.user(t)
    user:open_stream()
    t:control((user:call()))
    if report_and_answer(t, user, "a token") then
      report_and_answer(t, user, 0)
    end
  end,
}
