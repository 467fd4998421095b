-- Whom and what the requirements about tasks bind. Each is a MUST unless it says otherwise.
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

---@param usual Applicability
---@return fun(fields: table): RequirementDeclaration
local function binding(usual)
  return function(fields)
    return values.merge({ level = "MUST" }, usual, fields)
  end
end

return {
  extension_server = binding({
    role = "server",
    since = "2026-07-28",
    needs = { "extensions." .. tasks.EXTENSION },
  }),
  extension_client = binding({ role = "client", since = "2026-07-28", needs = { "tasks-extension" } }),
  legacy = binding({ role = "both", since = tasks.REVISION, through = tasks.REVISION, needs = { "tasks" } }),
}
