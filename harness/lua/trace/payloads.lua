-- Which shape each thing in a message has to have: its params, result or error, and what those carry for
-- another exchange, such as the result that a task has stored.
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local payloads = {}

---@class Payload
---@field shape string a name for `shapes.find`, which the revision may lack
---@field pointer string
---@field value any

---@param response Message
---@return string? shape
local function shape_of_result(response)
  local request, result = response.request, response.result
  if not request or request.kind ~= "request" then
    return nil
  elseif not protocol.is_modern(response.revision) then
    local task = request.method == "tasks/result" and response:task()
    if task and not task.is_cancelled then
      return task.request.method .. " result"
    elseif
      request.params.task ~= nil
      and result.task ~= nil
      and protocol.revision(response.revision).core_tasks
    then
      return "task handle"
    end
  elseif request.deliberate and request.meta[protocol.META.protocol_version] ~= response.revision then
    -- A dual-era server may take a request with another version, or none, for a legacy one.
    return nil
  elseif result.resultType == "input_required" then
    return "input required"
  elseif (result.resultType or "complete") ~= "complete" then
    return nil
  end
  return request.method .. " result"
end

---@param found Payload[]
---@param shape? string
---@param pointer string
---@param value any
local function add(found, shape, pointer, value)
  if shape and value ~= nil then
    found[#found + 1] = { shape = shape, pointer = pointer, value = value }
  end
end

---What is no object at all is left out, as the message is then malformed.
---@type fun(message: Message): Payload[]
payloads.of = values.once_in_a_row(function(message)
  local found, body, pointer = {}, message.body, message.method and "/params" or "/result"
  if message.method and (message.value.params == nil or values.is_object(message.value.params)) then
    add(found, message.method, pointer, body)
  elseif values.is_object(message.result) then
    add(found, shape_of_result(message), pointer, body)
  elseif values.is_integer(values.get(message.error, "code")) then
    add(found, "error " .. values.show(message.error.code), "/error", message.error)
  end
  if not protocol.is_modern(message.revision) then
    return found
  elseif protocol.NAMED_BY[message.method] or message.method == "tasks/update" then
    add(found, "input responses", "/params/inputResponses", body.inputResponses)
  elseif body.status and message.from == "server" and message:task_id() then
    add(found, "input requests", pointer .. "/inputRequests", body.inputRequests)
    add(found, body.status == "completed" and "tools/call result" or nil, pointer .. "/result", body.result)
  end
  return found
end)

return payloads
