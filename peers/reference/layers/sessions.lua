-- Begins a new legacy session when the server has forgotten the old one.
local layer = { rank = 70, features = { "http-sse", "sse-fallback" } }

---@param call? Call
---@return boolean
function layer.has_lost_session(call)
  return call ~= nil and call.status == 404 and call.channel.client.headers["mcp-session-id"] ~= nil
end

---@param application Application
---@param proceed fun(command: table): Report
---@param command table
---@return Report
function layer.request(application, proceed, command)
  local report = proceed(command)
  if not layer.has_lost_session(application.calls[command.id]) then
    return report
  end
  local greeting = application:handshake()
  return greeting.result and proceed(command) or greeting
end

return layer
