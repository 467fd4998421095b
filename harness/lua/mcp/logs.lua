-- The names and levels of MCP's logging.
local logs = {}

logs.METHOD = "notifications/message"
logs.LEVEL_KEY = "io.modelcontextprotocol/logLevel"

---From the least severe to the most.
logs.LEVELS = { "debug", "info", "notice", "warning", "error", "critical", "alert", "emergency" }

---@type table<any, integer>
logs.SEVERITY = {}
for severity, level in ipairs(logs.LEVELS) do
  logs.SEVERITY[level] = severity
end

---@param level any
---@param least any
---@return boolean reaches false if either is no level
function logs.reaches(level, least)
  return (logs.SEVERITY[level] or 0) >= (logs.SEVERITY[least] or math.huge)
end

return logs
