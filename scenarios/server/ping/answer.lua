return scenario {
  title = "A client pings the server, with params and without",
  through = "2025-11-25",
  official = { "ping" },
  checks = { "ping:request:empty-result" },
  run = function(t)
    local client = t:client()
    local with_params = client:request("ping", { _meta = { ["com.example/trace"] = "t1" } })
    client.last_id = client.last_id + 1
    local bare = client:transmit({ jsonrpc = "2.0", id = client.last_id, method = "ping" }):wait()

    t:check("ping:request:empty-result"):succeeded(with_params, "ping"):succeeded(bare, "ping")
  end,
}
