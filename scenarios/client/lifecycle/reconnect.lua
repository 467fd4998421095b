local builders = require("peers.server.builders")
local work = require("scenarios.lib.work")

local ID = "lifecycle:reconnect:starts-afresh"

---A legacy server numbers its requests from the start in each session.
---@param t Context
---@param server Server
---@param connection Command
---@param word string
---@return Command outcome
---@return boolean has_answered
local function call_with_ping(t, server, connection, word)
  local responses, is_legacy = work.responses_to(server), not protocol.is_modern(t.revision)
  server:once("tools/call", function(call)
    if is_legacy then
      call:send({ jsonrpc = "2.0", id = 1, method = "ping" })
      t:wait(function()
        return responses[1]
      end, t.timeout_ms // 2)
    end
    call:result(builders.tool_result(word))
  end)
  return work.call(connection), not is_legacy or responses[1] ~= nil
end

return scenario {
  title = "The application closes a client that has been at work, and connects it again",
  since = "2025-03-26",
  needs = { "reconnect" },
  added = 3,
  circumstances = false,
  checks = { ID },
  run = function(t)
    local server = t:server()
    local connection = work.begin(t, server)
    local first, had_answered = call_with_ping(t, server, connection, "first")
    t:control(first)
    local handshakes = #server:received("initialize")

    local again = connection:follow({ command = "reconnect" }):wait()

    local greeting = server:received("initialize")[handshakes + 1]
    local check = t:check(ID, again, greeting)
      :equal(values.get(greeting, "headers", "mcp-session-id"), nil, "the Mcp-Session-Id of initialize")
      :succeeded(again, "connecting again")
    if not check.broken then
      local second, has_answered = call_with_ping(t, server, connection, "second")
      check
        :received(second, builders.tool_result("second"))
        :that(
          has_answered or not had_answered,
          "an answer to a ping with an id of the first session's",
          "none"
        )
    end
  end,
}
