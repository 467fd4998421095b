local builders = require("peers.server.builders")
local driven = require("scenarios.lib.driven")
local held_calls = require("scenarios.lib.held_calls")
local traffic = require("scenarios.lib.traffic")

local ID, OTHER = "jsonrpc:request:fails-alone", "prompts/get"

return scenario {
  title = "A request meets with an error page while a call is under way",
  since = "2025-03-26",
  transport = "http",
  added = 3,
  circumstances = false,
  checks = { ID, "session:id:sent-back" },
  run = function(t)
    driven(t, "tell which call fails")
    local server, connection = held_calls.setting(t)
    local outcome, call = held_calls.start(t, server, connection)
    server:once(
      OTHER,
      http.status(500, { headers = { ["Content-Type"] = "text/plain" }, body = "Server Error" })
    )

    local other = connection:send(OTHER, { name = "test_simple_prompt" })
    t:wait(function()
      return other.report
    end, traffic.grace_ms(t))
    local refused = server:received(OTHER)[1] or t:skip("needs a client that gets a prompt beside a call")
    server:on("tools/call", builders.tool_result("kept"))
    call:result(builders.tool_result("kept"))

    t:check(ID, refused, call):received(outcome:wait(), builders.tool_result("kept"))

    -- Without the id, the rules could not tell whose request the next one is.
    local session_id, before = call.headers["mcp-session-id"], #server:received("tools/call")
    if session_id and outcome.ok then
      connection:request("tools/call", held_calls.PARAMS)
      local later = server:received("tools/call")[before + 1]
      if later and not server:received("initialize")[2] then
        t:check("session:id:sent-back", refused, later)
          :equal(later.headers["mcp-session-id"], session_id, "after an HTTP error, Mcp-Session-Id")
      end
    end
  end,
}
