local sessions = require("scenarios.lib.sessions")

return scenario {
  title = "After two requests, a client resumes the stream of the first",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  checks = { "stream:event-id:unique", "stream:resume:names-last-event", "stream:resume:own-stream-only" },
  run = function(t)
    local client = t:client()
    local function request(token)
      local has_fixture = t:has_fixture("test_tool_with_progress")
      return t:control(
        has_fixture and client:request("tools/call", sessions.with_progress(token)) or client:request("ping")
      )
    end
    local first, second = request("first"), request("second")
    local event_id = values.get(first.channel.server, "first_event", "id")
    if not event_id or event_id:find("%c") then
      t:skip("needs a server whose events have ids")
    end

    local resumed = client:get({ headers = { ["Last-Event-ID"] = event_id } })
    client:request("ping")

    local replayed = {}
    for _, event in ipairs(resumed.channel.server.replayed or {}) do
      replayed[#replayed + 1] = json.decode(event.data or "")
    end
    for _, message in ipairs(resumed.messages) do
      replayed[#replayed + 1] = message.value
    end
    if (resumed.status or 200) ~= 200 then
      t:skip("needs a server that resumes streams; the GET met with " .. resumed:describe())
    end
    local foreign = values.filter(replayed, function(value)
      return values.filter(second.messages, function(message)
        return (message.kind ~= "notification" or message.params.progressToken)
          and values.same(message.value, value)
      end)[1]
    end)
    t:check("stream:resume:own-stream-only", first, second)
      :value(not foreign[1], "only the first stream's messages", "it replayed", foreign[1])
  end,
}
