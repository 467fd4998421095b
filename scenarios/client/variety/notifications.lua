local Receiving = require("scenarios.lib.variety.receiver")
local check_no_loss = require("scenarios.lib.variety.loss")
local coroutines = require("harness.lua.core.coroutines")
local members = require("harness.lua.mcp.variations.members")
local traffic = require("scenarios.lib.traffic")
local variations = require("harness.lua.mcp.variations")
local varied = require("peers.server.varied")
local variety = require("scenarios.lib.variety")

local URI, PROGRESS = "test://watched/A%20b", "notifications/progress"
local LOG, UPDATED = "notifications/message", "notifications/resources/updated"
local CHANGED, NONE_LOST = "notifications/tools/list_changed", "subscriptions:changes:none-lost"
local FILTER = {
  toolsListChanged = true,
  promptsListChanged = true,
  resourcesListChanged = true,
  resourceSubscriptions = { URI },
}
-- How long the plain form gets to show that the application is told of it at all.
local TOLD_MS = 500
local MOST_OUTLETS = 2

local NOTIFICATIONS = {
  { PROGRESS, { progress = 1 } },
  {
    LOG,
    { level = "emergency", data = "Working." },
    is_legacy = true,
    others = {
      { LOG, { level = "notice", data = "Noted." } },
      { LOG, { level = "critical", data = "Failing." } },
      { LOG, { level = "alert", data = "Failing." } },
    },
  },
  { UPDATED, { uri = URI }, others = { { UPDATED, { uri = URI .. "/part" } } } },
  {
    CHANGED,
    {},
    others = { { "notifications/prompts/list_changed", {} }, { "notifications/resources/list_changed", {} } },
  },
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
---@return table[] events
local function told_of(owner, method)
  return values.filter(owner.events, function(event)
    return event.message.method == method or method == PROGRESS and event.message.event == "progress"
  end)
end

---A client may close its GET stream at any time and open another, so what went to a closed one is sent again.
---@param receiving Receiving
---@param method string
---@param send fun(outlet: ServerCall)
---@param timeout_ms number
---@return table? told the event
---@return boolean is_sent
local function announce(receiving, method, send, timeout_ms)
  local connection, server, is_sent = receiving:connect(), receiving.server, false
  local before = #told_of(connection, method)
  local function find()
    return told_of(connection, method)[before + 1]
  end
  for _ = 1, MOST_OUTLETS do
    local outlet = outlet_of(server) or server:fetched("GET")[1] and server:outlet()
    if not outlet then
      break
    end
    send(outlet)
    is_sent = true
    if coroutines.wait(find, timeout_ms) or outlet:is_open() then
      break
    end
  end
  return find(), is_sent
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
    local function send(outlet)
      plain = values.merge(params, { progressToken = method == PROGRESS and call.meta.progressToken or nil })
      plain._meta = next(outlet:tag()) and outlet:tag() or nil
      varied.apply_to(outlet, group, method)
      outlet:notify(method, plain)
    end
    if method ~= PROGRESS then
      is_told = announce(receiving, method, send, timeout_ms)
    elseif call.meta.progressToken ~= nil then
      local owner = connection.driver.commands[connection.driver.last_id]
      send(call)
      is_told = coroutines.wait(function()
        return told_of(owner, method)[1]
      end, timeout_ms)
    end
    call:default()
  end, MOST_OUTLETS * timeout_ms + receiving.t.timeout_ms, { progress = method == PROGRESS or nil })
  if not attempt.problem and not is_told then
    attempt.problem, attempt.is_silent = "the application was not told of it", true
  elseif not attempt.problem then
    local sent, seen =
      variations.apply({ params = plain }, group).params, values.get(is_told, "message", "params")
    -- A driver may report no more than the one member that it has to.
    local shown = values.keys(values.object(seen))
    sent = shown[2] and sent or { [shown[1] or ""] = values.get(sent, shown[1] or "") }
    local check = receiving.t:check("message:members:reach-application", table.unpack(attempt.cited))
    check_no_loss(check, method, sent, seen)
  end
  return attempt, plain
end

---Sends a notification of a kind that the application has been told of, or one like it.
---@param receiving Receiving
---@param method string
---@param params table
---@param when? string
local function check_told(receiving, method, params, when)
  local t = receiving.t
  local told, is_sent = announce(receiving, method, function(outlet)
    outlet:notify(method, values.merge(params))
  end, traffic.grace_ms(t))
  if is_sent then
    local what = method .. (next(params) and " with " .. values.show(params) or "") .. (when or "")
    t:check(NONE_LOST):that(told, "the application gets " .. what, "it does not")
  end
end

---One subscription is completed by the server and one is cancelled, and the first has to go on.
---@param receiving Receiving
local function outlive_others(receiving)
  local connection, server = receiving:connect(), receiving.server
  local own = outlet_of(server)
  for _, is_cancelled in ipairs({ false, receiving.t:has("cancel") or nil }) do
    local subscription = connection:listen({ promptsListChanged = true })
    local listen = outlet_of(server)
    if not (subscription.ok and own and listen) or listen == own or not own:is_open() then
      return
    end
    if is_cancelled then
      subscription:cancel()
    else
      listen:result()
    end
    local function is_closed()
      return not listen:is_open()
    end
    if not (subscription:ending() and receiving.t:wait(is_closed)) then
      return
    end
  end
  check_told(receiving, CHANGED, {}, " after other subscriptions have ended")
end

return scenario {
  title = "Each kind of notification comes in every legal form",
  since = "2024-11-05",
  added = 3,
  checks = {
    NONE_LOST,
    "message:members:reach-application",
    table.unpack(variety.checks(variety.OF_MEMBERS, { "text", "stream" })),
  },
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
        if method ~= PROGRESS then
          check_told(receiving, method, params, " again")
        end
        for _, other in ipairs(notification.others or {}) do
          check_told(receiving, table.unpack(other))
        end
        local all = values.join(members.of(t.revision, method, "params", plain), of_transport)
        variety.try(
          t,
          method,
          all,
          receiving:trying(function(group, timeout_ms)
            return (notify(receiving, method, params, group, timeout_ms))
          end)
        )
        if is_modern and method == CHANGED then
          outlive_others(receiving)
        end
      end
    end
  end,
}
