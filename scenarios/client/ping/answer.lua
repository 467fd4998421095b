return scenario {
  title = "A legacy server pings the client while it works on a request",
  through = "2025-11-25",
  run = function(t)
    local server, answers = t:server { timeout_ms = t.timeout_ms // 2 }, nil
    server:once("tools/list", function(call)
      local bare = call:ask("ping")
      answers = { bare, bare and call:ask("ping", { _meta = { ["com.example/trace"] = "t1" } }) }
      call:default()
    end)

    t.subject:connect(server):request("tools/list")

    t:check("ping:request:empty-result", t:arrived(server:received("tools/list")[1]))
      :that(values.get(answers, 2), "an answer to each ping", "none in time")
  end,
}
