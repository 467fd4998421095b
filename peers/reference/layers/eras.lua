-- Keeps what the modern era removed from a modern server.
local protocol = require("harness.lua.mcp.protocol")

---@type Layer
return {
  rank = 65,
  request = function(application, proceed, command)
    if protocol.REMOVED[command.method] and protocol.is_modern(application.client.revision) then
      return { error = { message = command.method .. " is not of this revision" } }
    end
    return proceed(command)
  end,
}
