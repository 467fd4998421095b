-- Opens subscriptions, and reports how they end.
local tasks = require("harness.runtime.tasks")

local layer = { rank = 60, features = { "listen" }, commands = {} }

---Waits for a subscription to end.
---@param _ Application
---@param listen Call
---@return "graceful"|"lost"|"local"
function layer.ending_of(_, listen)
  tasks.wait(function()
    return listen:is_over()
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
  tasks.spawn(function()
    application.tell({
      event = "subscription-end",
      id = command.id,
      how = layer.ending_of(application, listen),
    })
  end)
  return { result = { filter = acknowledgment.params.notifications } }
end

return layer
