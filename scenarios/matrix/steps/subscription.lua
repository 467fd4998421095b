local fixture_for = require("scenarios.lib.listening").fixture_for
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local UPDATES = "test_trigger_resource_update"

---@class TourChange
---@field filter table
---@field notification string
---@field trigger string a fixture
---@field uri? string

---@param step TourStep
---@return TourChange? change one that the server declares
local function choose(step)
  if step:server_has("resources.subscribe") and step:has_fixture(UPDATES) then
    -- Other tours share the server.
    local uri = ("test://template/tour-%d/data"):format(math.random(1 << 30))
    local filter = { resourceSubscriptions = { uri } }
    return { filter = filter, notification = "notifications/resources/updated", trigger = UPDATES, uri = uri }
  end
  for _, kind in ipairs({ "tools", "prompts", "resources" }) do
    if step:server_has(kind .. ".listChanged") then
      return {
        filter = { [kind .. "ListChanged"] = true },
        notification = ("notifications/%s/list_changed"):format(kind),
        trigger = fixture_for(kind),
      }
    end
  end
end

---@param step TourStep
---@param change TourChange
---@return TourStepEnding?
local function bring_about(step, change)
  local method, params = change.notification, { name = change.trigger, arguments = { uri = change.uri } }
  local function is_told()
    return values.filter(assert(step.tour.connection).events, function(event)
      return event.message.event == "notification" and event.message.method == method
    end)[1]
  end
  local trouble = step:trouble_with(step:request("tools/call", params))
  if trouble or step.t:wait(is_told) then
    return trouble
  elseif step:seen("server", "notification", method)[1] then
    return step.fails(("the server sent %s, and the application never got it"):format(method), "client")
  end
  return step.fails(("the server never sent %s"):format(method), "server")
end

---@param step TourStep
---@param change TourChange
---@return TourStepEnding?
local function subscribe(step, change)
  if not change.uri then
    return step.skips("needs a server that takes subscriptions, with the fixture " .. UPDATES)
  elseif step.tour.address.url and not step.tour.has_stream then
    return step.lacks("the client has no GET stream open, on which it could be told")
  end
  return step:trouble_with(step:request("resources/subscribe", { uri = change.uri }))
    or bring_about(step, change)
end

---@param step TourStep
---@param change TourChange
---@return TourStepEnding?
local function listen(step, change)
  local connection = assert(step.tour.connection)
  local listening =
    step:note(connection:follow({ command = "listen", filter = change.filter })):wait(step:allowance())
  local is_awaited = listening.timed_out and step:seen("client", "request", "subscriptions/listen")[1]
  if is_awaited and not step:seen("server", "notification", protocol.ACKNOWLEDGED)[1] then
    return step.fails("the server never acknowledged the subscription", "server")
  elseif not listening.ok then
    return step:trouble_with(listening)
  end
  ---@type TourStepEnding?
  local ending = { verdict = "pass", reason = "it was acknowledged; a change would need " .. change.trigger }
  if step:has_fixture(change.trigger) then
    ending = bring_about(step, change)
  end
  step:cancel(listening)
  return ending
end

---@type TourStepDeclaration
return {
  name = "subscription",
  run = function(step)
    local change = choose(step)
    if not change then
      return step.lacks("the server declares no changes to its lists")
    elseif step.is_modern and not step.t:has("listen") then
      return step.lacks("the client has no subscriptions")
    end
    return (step.is_modern and listen or subscribe)(step, change)
  end,
}
