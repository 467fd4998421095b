return scenario {
  title = "A legacy server pings the client while it works on a request",
  through = "2025-11-25",
  checks = { "ping:request:empty-result" },
  run = function(t)
    local server, answer, ignored = t:server { timeout_ms = t.timeout_ms // 2 }, nil, nil
    server:once("tools/list", function(call)
      answer = call:ask("ping") and call:ask("ping", { _meta = { ["com.example/trace"] = "t1" } })
      ignored = select(2, next(call.message.channel.conversation.requests.pending.server))
      call:default()
    end)

    t.subject:connect(server):request("tools/list")

    -- The first listing may be the client's own, and still under way.
    local first = t:arrived(server:received("tools/list")[1])
    t:wait(function()
      return first.answered
    end)
    t:check("ping:request:empty-result", first, ignored)
      :that(answer, "an answer to each ping", "none in time")
  end,
}
