-- Asks for progress when the application wants it, and passes on what comes for each call.
local values = require("harness.lua.core.values")

local layer = { rank = 55 }

---@param application Application
---@return table<any, integer> commands those under way, by their tokens
local function watched(application)
  application.state.progress = application.state.progress or {}
  return application.state.progress
end

---@param command table
---@return any
function layer.token_for(command)
  return "progress-" .. command.id
end

---@param application Application
---@param proceed fun(command: table): Report
---@param command table
---@return Report
function layer.request(application, proceed, command)
  if not command.progress then
    return proceed(command)
  end
  local token = layer.token_for(command)
  local meta = values.merge(values.get(command.params, "_meta"), { progressToken = token })
  watched(application)[token] = command.id
  local report = proceed(values.merge(command, { params = values.merge(command.params, { _meta = meta }) }))
  watched(application)[token] = nil
  return report
end

---@param application Application
---@param proceed fun(message: Message)
---@param message Message
function layer.receive(application, proceed, message)
  local id = message.method == "notifications/progress" and watched(application)[message.params.progressToken]
  if id then
    application.tell({ event = "progress", id = id, params = message.params })
  else
    proceed(message)
  end
end

return layer
