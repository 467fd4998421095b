-- Opens subscriptions, and reports how they end.
local coroutines = require("harness.lua.core.coroutines")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local layer = { rank = 60, features = { "listen" }, commands = {} }

---A server may end a subscription by cancelling its request.
---@param application Application
---@param proceed fun(message: Message)
---@param message Message
function layer.receive(application, proceed, message)
  proceed(message)
  if message.method == "notifications/cancelled" and protocol.is_modern(message.revision) then
    application.state[layer] = application.state[layer] or {}
    table.insert(application.state[layer], message.params.requestId)
  end
end

---Waits for a subscription to end.
---@param application Application
---@param listen Call
---@return "graceful"|"lost"|"local"
function layer.ending_of(application, listen)
  coroutines.wait(function()
    return listen:is_over() or values.has(application.state[layer], listen.id)
  end)
  return listen.aborted and "local" or listen.ok and "graceful" or "lost"
end

---@param application Application
---@param command table
---@return Report
function layer.commands.listen(application, command)
  local listen = application.client:listen(command.filter)
  local acknowledgment = listen:acknowledgment()
  if not acknowledgment then
    return { error = { message = "the subscription was not acknowledged: " .. listen:describe() } }
  end
  application.calls[command.id] = listen
  coroutines.spawn(function()
    application.tell({
      event = "subscription-end",
      id = command.id,
      how = layer.ending_of(application, listen),
    })
  end)
  return { result = { filter = acknowledgment.params.notifications } }
end

return layer
