local verbs = require("peers.server.verbs")

return scenario {
  title = "The endpoint event has one of the forms of a URI",
  through = "2024-11-05",
  transport = "http",
  needs = { "http-sse" },
  checks = { "http-sse:endpoint:posts-there" },
  cases = {
    path = { prefix = "/" },
    relative = { prefix = "./" },
    absolute = { prefix = "http://{host}/" },
    ["crlf-and-no-spaces"] = {
      added = 3,
      title = "The endpoint event has CRLF, and no space after a colon",
      prefix = "/",
      is_respelled = true,
    },
  },
  run = function(t, case)
    local server = t:server()
    server:on("GET", function(get)
      local write = get.http.write
      ---@diagnostic disable-next-line: duplicate-set-field
      function get.http.write(exchange, bytes)
        get.http.write = write
        write(
          exchange,
          case.is_respelled and ": hello\r\n\r\n" .. bytes:gsub("\n", "\r\n"):gsub(": ", ":") or bytes
        )
      end
      verbs.open_sse(get, function(target)
        return case.prefix:gsub("{(%l+)}", get.headers) .. target:sub(2)
      end)
    end)

    local listed = t.subject:connect(server):request("tools/list")

    local check = t:check("http-sse:endpoint:posts-there", t:arrived(server:fetched("GET")[1]))
    for _, call in ipairs(server:received()) do
      check:value(call.sse, "a POST to the endpoint", "a POST to", call.message.channel.client.target)
    end
    check:succeeded(listed)
  end,
}
