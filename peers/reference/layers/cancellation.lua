-- Tells the server of the requests that time out, and gives up those that the server cancels.
local values = require("harness.lua.core.values")

local CANCELLED = "notifications/cancelled"

local layer = { rank = 45, features = { "connect-timeout", "held-answers" } }

---@param client Client
---@param call Call one that timed out
function layer.withdraw(client, call)
  client.link:abort(call)
end

---@param application Application
---@param proceed fun(command: table): Report
---@param command table
---@return Report
function layer.request(application, proceed, command)
  local report, call = proceed(command), application.calls[command.id]
  if call and call.timed_out and not values.get(call.sent, "params", "task") then
    layer.withdraw(application.client, call)
  end
  return report
end

---@param application Application
---@param proceed function
---@param message table
---@param bend? Bend
---@return Call
function layer.transmit(application, proceed, message, bend)
  local is_hello = message.method == "initialize"
  return proceed(
    message,
    is_hello and values.merge(bend, { timeout_ms = application.settings.timeout_ms }) or bend
  )
end

---@param application Application
---@param proceed fun(message: Message)
---@param message Message
function layer.receive(application, proceed, message)
  local settings, held = application.settings, application.state.held or {}
  local cancelled = message.method == CANCELLED and held[message.params.requestId]
  application.state.held = held
  if settings.hold_answers and message.kind == "request" and values.get(settings.answers, message.method) then
    held[message.id] = message
  elseif cancelled then
    held[cancelled.id] = nil
    application.tell({ event = "answer-cancelled", client = settings.client, params = cancelled.params })
  else
    proceed(message)
  end
end

return layer
