local Receiving = require("scenarios.lib.variety.receiver")
local coroutines = require("harness.lua.core.coroutines")
local members = require("harness.lua.mcp.variations.members")
local variations = require("harness.lua.mcp.variations")
local varied = require("peers.server.varied")
local variety = require("scenarios.lib.variety")

local URI, PROGRESS = "test://static-text", "notifications/progress"
local FILTER = { toolsListChanged = true, resourceSubscriptions = { URI } }
-- How long the plain form gets to show that the application is told of it at all.
local TOLD_MS = 500

local NOTIFICATIONS = {
  { PROGRESS, { progress = 1 } },
  { "notifications/message", { level = "emergency", data = "Working." }, is_legacy = true },
  { "notifications/resources/updated", { uri = URI } },
  { "notifications/tools/list_changed", {} },
}

---@param server Server
---@return ServerCall? outlet the latest subscription, GET stream or standard output that is open
local function outlet_of(server)
  local outlets = values.filter(server.subscriptions, function(listen)
    return listen:is_open()
  end)
  for _, session in pairs(server.sessions) do
    outlets[#outlets + 1] = session:outlet()
  end
  return outlets[#outlets]
end

---@param owner Command
---@param method string
---@return integer
local function times_told(owner, method)
  return #values.filter(owner.events, function(event)
    return event.message.method == method or method == PROGRESS and event.message.event == "progress"
  end)
end

---Sends the notification during a call, which is answered once the application has been told.
---@param receiving Receiving
---@param method string
---@param params table
---@param group Variation[]
---@param timeout_ms number
---@return Attempt
---@return table? params as they would have been sent without variations
local function notify(receiving, method, params, group, timeout_ms)
  local connection, is_told, plain = receiving:connect(), nil, nil
  local attempt = receiving:request("tools/call", Receiving.CALL, function(call)
    local outlet = method ~= PROGRESS and outlet_of(receiving.server) or method == PROGRESS and call
    local owner = method == PROGRESS and connection.driver.commands[connection.driver.last_id] or connection
    if outlet and (method ~= PROGRESS or call.meta.progressToken ~= nil) then
      local before = times_told(owner, method)
      plain = values.merge(params, { progressToken = method == PROGRESS and call.meta.progressToken or nil })
      plain._meta = next(outlet:tag()) and outlet:tag() or nil
      varied.apply_to(outlet, group, method)
      outlet:notify(method, plain)
      is_told = coroutines.wait(function()
        return times_told(owner, method) > before
      end, timeout_ms)
    end
    call:default()
  end, timeout_ms + receiving.t.timeout_ms, { progress = method == PROGRESS or nil })
  if not attempt.problem and not is_told then
    attempt.problem, attempt.is_silent = "the application was not told of it", true
  end
  return attempt, plain
end

return scenario {
  title = "Each kind of notification comes in every legal form",
  since = "2024-11-05",
  added = 3,
  checks = variety.checks(variety.OF_MEMBERS, { "text", "stream" }),
  circumstances = false,
  run = function(t)
    Receiving.demand_driver(t)
    local receiving, is_modern = Receiving.new(t), protocol.is_modern(t.revision)
    function receiving.prepare(connection)
      if is_modern and t:has("listen") then
        connection:listen(FILTER)
      elseif not is_modern then
        connection:try("resources/subscribe", { uri = URI })
        receiving.server:outlet(t:scaled(TOLD_MS))
      end
    end
    local of_transport = varied.of_transport(t.revision, t.transport == "stdio" and "stdio" or "http-sse")

    for _, notification in ipairs(NOTIFICATIONS) do
      local method, params = notification[1], notification[2]
      local control, plain
      if not (is_modern and notification.is_legacy) then
        control, plain = notify(receiving, method, params, {}, math.min(t:scaled(TOLD_MS), t.timeout_ms))
      end
      if control and not control.problem then
        local all = variations.join(members.of(t.revision, method, "params", plain), of_transport)
        variety.try(
          t,
          method,
          all,
          receiving:trying(function(group, timeout_ms)
            return (notify(receiving, method, params, group, timeout_ms))
          end)
        )
      end
    end
  end,
}
