-- Works out who sent a message, where a recording does not say.
local RequestIndex = require("harness.lua.trace.request_index")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local sender = {}

sender.OTHER = { client = "server", server = "client" }

local SERVERS = { protocol.ACKNOWLEDGED, "notifications/message", "notifications/elicitation/complete" }
local USUALLY_SERVERS = { "notifications/progress", "notifications/tasks/status", "notifications/tasks" }
local USUALLY_CLIENTS =
  { "ping", "notifications/cancelled", "tasks/get", "tasks/result", "tasks/list", "tasks/cancel" }

---@param message table
---@return Role? role nil if either side may send such a message
function sender.certain(message)
  local method, result = message.method, values.object(message.result)
  if method == nil then
    local is_clients = result.roots or result.action or result.model and result.role
    local is_common = not next(result) or result.task or result.taskId or result.tasks
    return is_clients and "client" or not is_common and "server" or nil
  elseif
    protocol.INPUT_CAPABILITY[method]
    or protocol.FILTER_MEMBER[method]
    or values.has(SERVERS, method)
  then
    return "server"
  end
  return not (values.has(USUALLY_SERVERS, method) or values.has(USUALLY_CLIENTS, method)) and "client" or nil
end

---@alias Asked table<Role, table<any, true>> the ids of each side's requests that await an answer

---@return Asked
function sender.nothing_asked()
  return { client = {}, server = {} }
end

---@param message table
---@param asked Asked which this keeps up to date
---@param stated? Role the sender, if the recording says
---@return Role
function sender.infer(message, asked, stated)
  local key, from = RequestIndex.key_of(message.id), stated or sender.certain(message)
  if message.method ~= nil then
    from = from or values.has(USUALLY_SERVERS, message.method) and "server" or "client"
    asked[from][key] = message.id ~= nil or nil
    return from
  end
  -- Each side counts its own ids, so both may be waiting on the same one.
  local answers_server = asked.server[key] and not (asked.client[key] and from == "server")
  from = stated or answers_server and "client" or "server"
  asked[sender.OTHER[from]][key] = nil
  return from
end

return sender
