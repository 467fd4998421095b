local driven = require("scenarios.lib.driven")
local held_calls = require("scenarios.lib.held_calls")

---@param t Context
---@param timeout_ms integer
---@return Command connected
---@return Server
local function leave_unanswered(t, timeout_ms)
  local server = t:server()
  server:on("initialize", rpc.silence())
  local connected = t.subject:connect(server, { timeout_ms = timeout_ms })
  connected:close()
  -- By the end of a second connection, what the first one sent has arrived.
  server:on("initialize", function(call)
    call:default()
  end)
  t:control(t.subject:connect(server))
  return connected, server
end

return scenario {
  title = "The handshake gets no answer within the client's timeout",
  through = "2025-11-25",
  needs = { "connect-timeout" },
  checks = { "cancellation:initialize:never" },
  run = function(t)
    driven(t, "set the timeout")
    for _, timeout_ms in ipairs(held_calls.timeouts(t)) do
      local connected, server = leave_unanswered(t, timeout_ms)
      if connected.timed_out then
        break
      elseif server:received("initialize")[2] then
        t:check("cancellation:initialize:never", connected):never(server:methods(), held_calls.CANCELLED)
        return
      end
    end
    t:skip("needs a client that sends initialize and then gives up")
  end,
}
