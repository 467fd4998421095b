local sessions = require("scenarios.lib.sessions")
local work = require("scenarios.lib.work")

return scenario {
  title = "A client works in a session whose id is full of punctuation, and then closes",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  checks = { "http:request:given-headers", "session:close:sends-delete", "session:id:sent-back" },
  run = function(t)
    local server = t:server {
      session_id = [[Ab"c%20+/=;,\~!{0}]],
      session_header = t:catalogue_has(3) and "MCP-SESSION-ID" or nil,
    }
    server:once("tools/list", function(call)
      -- The client's answer is a POST of another kind, which needs the headers too.
      call:send({ jsonrpc = "2.0", id = "s1", method = "ping" })
      call:default()
    end)
    local connection = work.begin(t, server, sessions.with_header(t))
    t:control(work.call(connection))

    if connection:close().is_unreported and not t.by_hand then
      t:skip("needs a program that closes its connection and exits")
    end

    local deletion = t:wait(function()
      return server:fetched("DELETE")[1]
    end)
    t:check("session:close:sends-delete"):that(deletion, "a DELETE", "none")
  end,
}
