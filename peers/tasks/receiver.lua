-- The task methods of 2025-11-25, which a client serves just as a server does.
local coroutines = require("harness.lua.core.coroutines")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local PAGE_SIZE = 2

---One request about tasks.
---@class TaskRequest
---@field params table
---@field store Store
---@field owner? any
---@field notify fun(method: string, params: table)
---@field ask? fun(method: string, params: table): any

---@type table<string, fun(request: TaskRequest): Ending>
local receiver = {}

---@param message string
---@return Ending
local function refusal(message)
  return { error = { code = protocol.INVALID_PARAMS, message = message } }
end

---@param act fun(task: Task, request: TaskRequest): Ending
---@return fun(request: TaskRequest): Ending
local function about_one(act)
  return function(request)
    local task = request.store:find(request.params.taskId, request.owner)
    return task and act(task, request) or refusal("There is no such task")
  end
end

---@param task Task
---@param request TaskRequest
local function relay_next(task, request)
  local message = table.remove(task.outbox, 1)
  if message.key then
    coroutines.spawn(function()
      task:answer(message.key, request.ask(message.method, message.params))
    end)
  else
    request.notify(message.method, message.params)
  end
end

receiver["tasks/get"] = about_one(function(task)
  return { result = task:summary() }
end)

receiver["tasks/cancel"] = about_one(function(task)
  if task:is_over() then
    return refusal("The task has already ended")
  end
  task:cancel()
  return { result = task:summary() }
end)

-- What the task has to say travels with this request, for as long as it waits.
receiver["tasks/result"] = about_one(function(task, request)
  while task.outbox[1] or not task:is_over() do
    if task.outbox[1] then
      relay_next(task, request)
    end
    coroutines.wait(function()
      return task.outbox[1] or task:is_over()
    end)
  end
  local ending = assert(task.ending)
  return ending.error and ending or { result = tasks.tagged(ending.result, task.id) }
end)

receiver["tasks/list"] = function(request)
  local cursor, owned, first = request.params.cursor, request.store:all(request.owner), nil
  for i, task in ipairs(owned) do
    first = task.id == cursor and i or first
  end
  if cursor ~= nil and not first then
    return refusal("There is no such cursor")
  end
  first = first or 1
  local page = json.array()
  for i = first, math.min(#owned, first + PAGE_SIZE - 1) do
    page[#page + 1] = owned[i]:summary()
  end
  return { result = { tasks = page, nextCursor = values.get(owned, first + PAGE_SIZE, "id") } }
end

return receiver
