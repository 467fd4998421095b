return scenario {
  title = "Two clients are connected over HTTP+SSE at once",
  through = "2024-11-05",
  transport = "http",
  needs = { "http-sse" },
  checks = { "http-sse:endpoint:announced", "http-sse:messages:on-stream" },
  run = function(t)
    local first = t:client()
    local second = t:client { handshake = false }

    local check = t:check("http-sse:endpoint:announced")
    check:succeeded(second:initialize(), "the second client's initialize")
    if not check.broken then
      check
        :succeeded(first:request("ping"), "the first client's ping")
        :succeeded(second:request("ping"), "the second's")
    end
  end,
}
