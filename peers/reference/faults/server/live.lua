-- Servers without fixtures whose resources change by themselves, and whose prompts log.
local Server = require("peers.server")
local ServerCall = require("peers.server.call")
local builders = require("peers.server.builders")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local fault = require("peers.reference.faults.fault")
local logs = require("harness.lua.mcp.logs")
local protocol = require("harness.lua.mcp.protocol")
local serving = require("peers.reference.faults.serving")

local LIVE, UPDATED = "server/subscriptions/live", "notifications/resources/updated"
local TICK_MS = 100

---@param usual Reply
---@param call ServerCall
local function start_ticking(usual, call)
  local server = call.server
  if not server.state.is_ticking then
    server.state.is_ticking = true
    coroutines.spawn(function()
      while true do
        coroutines.pause(TICK_MS)
        server:publish(UPDATED, { uri = "test://static-text" })
      end
    end)
  end
  usual(call)
end

---@param apply? fun()
---@return fun()
local function live(apply)
  return function()
    serving.with_options({ tools = { look = builders.tool(builders.always(builders.tool_result("done"))) } })()
    serving.method("resources/list", start_ticking)()
    if apply then
      apply()
    end
  end
end

return {
  { name = "updates a resource by itself", scenario = LIVE, apply = live() },
  fault(
    "subscriptions:listen:server:honours-filter",
    "tells every subscription of its own updates",
    LIVE,
    live(edits.wrapping(ServerCall, "wants", function()
      return true
    end))
  ),
  fault(
    "stream:messages:sent-once",
    "sends its own updates on every GET stream",
    LIVE,
    live(edits.wrapping(Server, "publish", function(_, server, method, params)
      for _, session in pairs(server.sessions) do
        for _, outlet in ipairs(session:wants(method, params) and session.outlets or {}) do
          outlet:notify(method, params)
        end
      end
    end)),
    { transport = "http", revision = protocol.LEGACY }
  ),
  fault(
    "logging:level:filters",
    "logs each prompt, whatever the level",
    "server/logging/any-request",
    live(serving.method("prompts/get", function(usual, call)
      if call.meta[logs.LEVEL_KEY] or (call:session() or {}).log_level then
        call:notify(logs.METHOD, { level = "debug", data = "rendering" })
      end
      usual(call)
    end))
  ),
}
