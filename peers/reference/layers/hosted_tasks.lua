-- The client's part in the tasks of a server of 2025-11-25: running its requests as tasks, and tagging
-- the answers to those that belong to one.
local Store = require("peers.tasks.store")
local Task = require("peers.tasks.task")
local coroutines = require("harness.lua.core.coroutines")
local input = require("peers.reference.layers.input")
local receiver = require("peers.tasks.receiver")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local layer = { rank = 41, features = { "tasks-receiver" } }

---@param client Client
---@param request Message
---@param ending Ending
local function respond(client, request, ending)
  client:transmit({ jsonrpc = "2.0", id = request.id, result = ending.result, error = ending.error })
end

---@param client Client
---@param request Message
---@return boolean
function layer.accepts(client, request)
  return request.params.task ~= nil and tasks.takes(client.capabilities, request.method)
end

---@param application Application
---@param request Message
function layer.start(application, request)
  local client, work = application.client, application.settings.task_work or {}
  local options = { ttl = values.get(request.params, "task", "ttl"), token = request.meta.progressToken }
  local task = Task.start(options, function(task)
    task:report(1)
    task:pause(work.ms or 0)
    if work.error or task:is_over() then
      return { error = work.error }
    end
    local result, failure = input.answer(application, request)
    return { result = result, error = failure }
  end)
  respond(client, request, { result = { task = Store.of(application.state):add(task):summary() } })
end

---@param application Application
---@param request Message
local function serve(application, request)
  local client = application.client
  local ending = receiver[request.method]({
    params = request.params,
    store = Store.of(application.state),
    notify = function(method, params)
      client:notify(method, params)
    end,
  })
  respond(client, request, ending)
end

---@param application Application
---@return table<any, any> tags the task of each request that is still to be answered, by its id
local function tags_of(application)
  application.state[layer] = application.state[layer] or {}
  return application.state[layer]
end

---@param application Application
---@param proceed fun(message: Message)
---@param message Message
function layer.receive(application, proceed, message)
  if message.kind ~= "request" or message.revision ~= tasks.REVISION then
    return proceed(message)
  elseif receiver[message.method] and application.client.capabilities.tasks then
    return coroutines.spawn(function()
      serve(application, message)
    end)
  end
  tags_of(application)[message.id] = tasks.tag_of(message)
  if layer.accepts(application.client, message) then
    layer.start(application, message)
  else
    proceed(message)
  end
end

---@param application Application
---@param proceed function
---@param message table
---@param bend? Bend
---@return Call
function layer.transmit(application, proceed, message, bend)
  local tags = tags_of(application)
  local id = message.result and tags[message.id]
  if id then
    tags[message.id], message = nil, values.merge(message, { result = tasks.tagged(message.result, id) })
  end
  return proceed(message, bend)
end

return layer
