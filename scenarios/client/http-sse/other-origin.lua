local verbs = require("peers.server.verbs")

return scenario {
  title = "The endpoint event names another port",
  through = "2024-11-05",
  transport = "http",
  needs = { "http-sse" },
  checks = { "http-sse:endpoint:same-origin" },
  run = function(t)
    if t.by_hand then
      t:skip("needs a second address, and serve has one")
    end
    t:control(t.subject:connect(t:server()):request("tools/list"))
    local server, other = t:server(), t:server()
    server:on("GET", function(get)
      verbs.open_sse(get, function()
        return other.url
      end)
    end)
    other:on("*", http.status(403))

    t.subject:connect(server):request("tools/list")

    t:check("http-sse:endpoint:same-origin", t:arrived(server:fetched("GET")[1]), other.calls[1])
      :that(not other.calls[1], "nothing sent to the other origin", "a request")
  end,
}
