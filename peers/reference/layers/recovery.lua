-- Keeps the lists of tools and prompts fresh, also when the subscription for them ends.
local coroutines = require("harness.lua.core.coroutines")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local subscriptions = require("peers.reference.layers.subscriptions")
local values = require("harness.lua.core.values")

local LISTS = { "tools", "prompts" }

---One connection's watch. A reconnect stops it, and begins another.
---@class Watch
---@field application Application
---@field lists string[] those that the server has
---@field is_stopped? boolean
---@field is_restarting? boolean it is connecting to a new process

local layer = { rank = 5, features = { "watch", "reconnect" }, commands = {}, back_off_ms = 120 }

---@param hook "connect"|"close"
---@param application Application
---@param innermost function
---@return any
local function through_layers(hook, application, innermost)
  -- That module loads this one.
  return require("peers.reference.layers").around(hook, application, innermost)()
end

---@param application Application
---@return Report
local function connect(application)
  return through_layers("connect", application, function()
    return application:connect()
  end)
end

---@param watch Watch
---@param list string
function layer.refresh(watch, list)
  local application = watch.application
  local report = not watch.is_stopped
    and application:request({ id = list, method = list .. "/list", params = {} })
  if report and report.result then
    local names = json.array()
    for i, item in ipairs(values.array(report.result[list])) do
      names[i] = item.name
    end
    application.tell({ event = "catalogue", client = application.settings.client, list = list, names = names })
  end
end

---@param watch Watch
function layer.refresh_all(watch)
  for _, list in ipairs(watch.lists) do
    layer.refresh(watch, list)
  end
end

---@param watch Watch
---@return Call
function layer.listen(watch)
  return watch.application.client:listen({ toolsListChanged = true, promptsListChanged = true })
end

---@param listen Call one that was not acknowledged
---@return boolean
function layer.is_refused_for_good(listen)
  return listen.ok or values.get(listen.error, "code") == protocol.METHOD_NOT_FOUND
end

---@param watch Watch
---@return boolean goes_on
function layer.back_off(watch)
  coroutines.pause(layer.back_off_ms)
  return not watch.is_stopped
end

---@param watch Watch
local function keep_fresh(watch)
  local application = watch.application
  while protocol.is_modern(application.client.revision) do
    local listen = layer.listen(watch)
    if listen:acknowledgment() then
      layer.refresh_all(watch)
      subscriptions.ending_of(application, listen)
    elseif layer.is_refused_for_good(listen) then
      break
    end
    if not layer.back_off(watch) then
      return
    elseif application.client.link.ended then
      watch.is_restarting = true
      application:open()
      connect(application)
      watch.is_restarting = false
    end
  end
  layer.refresh_all(watch)
end

---@param application Application
---@return Report
function layer.commands.watch(application)
  local report = connect(application)
  local declared = values.get(report.result, "capabilities")
  local lists = values.filter(LISTS, function(list)
    return not declared or declared[list]
  end)
  local watch = { application = application, lists = lists }
  application.state[layer] = watch
  if report.result then
    coroutines.spawn(function()
      keep_fresh(watch)
    end)
  end
  return report
end

---@param application Application
---@return Report
function layer.commands.reconnect(application)
  local was_watching = application.state[layer]
  -- A restart that is cut short would go on with the new connection.
  coroutines.wait(function()
    return not (was_watching and was_watching.is_restarting)
  end)
  through_layers("close", application, function()
    application.client:close()
  end)
  application.state = {}
  application:open()
  return was_watching and layer.commands.watch(application) or connect(application)
end

---@param application Application
---@param proceed fun(message: Message)
---@param message Message
function layer.receive(application, proceed, message)
  proceed(message)
  local watch = application.state[layer]
  for _, list in ipairs(watch and watch.lists or {}) do
    if message.method == ("notifications/%s/list_changed"):format(list) then
      coroutines.spawn(function()
        layer.refresh(watch, list)
      end)
    end
  end
end

---@param application Application
---@param proceed fun()
function layer.close(application, proceed)
  (application.state[layer] or {}).is_stopped = true
  proceed()
end

return layer
