-- The names of both kinds of task: those of 2025-11-25, and the extension that replaces them.
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local tasks = {}

---A result or an error, as a response has them.
---@alias Ending { result?: any, error?: any }

---The only revision that has tasks of its own.
tasks.REVISION = protocol.newest_with("core_tasks")
tasks.EXTENSION = "io.modelcontextprotocol/tasks"
tasks.RELATED = "io.modelcontextprotocol/related-task"

---Capabilities that have the extension and nothing else.
tasks.DECLARING = { extensions = { [tasks.EXTENSION] = {} } }

---The `tasks` capability of each role, in full.
tasks.SERVER_OFFER = { list = {}, cancel = {}, requests = { tools = { call = {} } } }
tasks.CLIENT_OFFER =
  { list = {}, cancel = {}, requests = { sampling = { createMessage = {} }, elicitation = { create = {} } } }

tasks.AUGMENTABLE = { "tools/call", "sampling/createMessage", "elicitation/create" }

---The methods that name a task in their taskId.
---@type table<any, true>
tasks.NAMING = {
  ["tasks/get"] = true,
  ["tasks/result"] = true,
  ["tasks/update"] = true,
  ["tasks/cancel"] = true,
  ["notifications/tasks"] = true,
  ["notifications/tasks/status"] = true,
}

---@type table<any, true>
tasks.TERMINAL = { completed = true, failed = true, cancelled = true }

---@param capabilities any
---@return boolean
function tasks.has_extension(capabilities)
  return values.is_object(values.get(capabilities, "extensions", tasks.EXTENSION))
end

---Whether a party of 2025-11-25 has said that it runs requests of this method as tasks.
---@param capabilities any
---@param method string
---@return boolean
function tasks.takes(capabilities, method)
  local family, action = method:match("^(%a+)/(%a+)$")
  return family ~= nil and values.is_object(values.get(capabilities, "tasks", "requests", family, action))
end

---@param tool any its definition
---@return any support "required", "optional" or "forbidden"
function tasks.support_of(tool)
  return values.get(tool, "execution", "taskSupport") or "forbidden"
end

---@param object? table params or a result
---@param id any
---@return table tagged a copy that says which task it belongs to
function tasks.tagged(object, id)
  local meta = values.merge(values.get(object, "_meta"), { [tasks.RELATED] = { taskId = id } })
  return values.merge(object, { _meta = meta })
end

---@param message Message
---@return any id of the task that it says it belongs to
function tasks.tag_of(message)
  return values.get(message.meta, tasks.RELATED, "taskId")
end

---@param message Message
---@return table? task the new one, if the message is a handle
function tasks.handle(message)
  local result, request = message.body, message.kind == "result" and message.request
  if not request then
    return nil
  elseif protocol.is_modern(message.revision) then
    return request.method == "tools/call" and result.resultType == "task" and result or nil
  end
  local is_augmented = request.params.task ~= nil and values.has(tasks.AUGMENTABLE, request.method)
  return is_augmented and values.is_object(result.task) and result.task or nil
end

---@return string
function tasks.now()
  return os.date("!%Y-%m-%dT%H:%M:%SZ") --[[@as string]]
end

return tasks
